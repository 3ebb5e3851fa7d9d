import { claimsCompletion } from "../../core/completion.ts";
import { readRequest } from "../../core/request.ts";
import { forgetOldAgents } from "./agent-records.ts";
import { attend, depart, type News } from "./attend.ts";
import type { HarnessEvent, Reaction } from "./event.ts";
import type { Scene } from "./observe.ts";
import { digest } from "./records.ts";

type SessionEvent = Exclude<HarnessEvent, { type: "before" | "after" }>;

/** The folder that the harness reports, and then the worktree that the agent went on to, if that is another. */
export type Scenes = [Scene, ...Scene[]];

export async function react(scenes: Scenes, event: SessionEvent): Promise<Reaction | null> {
  const [scene] = scenes;
  const log = (more?: { continues?: boolean; claimed?: boolean; reminded?: boolean }) =>
    scene.records.log({ at: Date.now(), event: event.type, place: digest(scene.checkout.root), ...more });
  if (event.type === "stop") {
    const claimed = !event.isRepeat && claimsCompletion(event.message);
    const reminder = claimed ? await (await import("./reminding.ts")).remind(scenes) : null;
    log(claimed ? { claimed, reminded: reminder !== null } : undefined);
    return reminder;
  }
  // What a parent says to its subagent is not the person's word either.
  if (event.type === "prompt" && (event.text === null || scene.told.subagent !== null)) return null;
  const briefs = event.type === "start" || (event.type === "prompt" && event.briefs);
  const brief = async (news: News) =>
    briefs ? (await import("./briefing.ts")).brief(scenes.at(-1) ?? scene, news) : null;
  const request = event.type === "prompt" ? readRequest(event.text ?? "") : undefined;
  log(request === "continue" ? { continues: true } : undefined);
  switch (event.type) {
    case "start": {
      const arrival = event.source === "resume" ? "resumed" : "new";
      const news = await attend(scene, { arrival, isClear: event.source === "clear" });
      if (event.source === "new") forgetOldAgents(scene.checkout, Date.now());
      return brief(news);
    }
    case "prompt": {
      const news = await attend(scene, { request });
      const [{ notices, read_only }, briefing] = [news, await brief(news)];
      if (briefing?.status) return briefing;
      return notices.length > 0 || read_only ? { type: "news", notices, read_only } : null;
    }
    case "end":
      await depart(scene);
      return null;
  }
}
