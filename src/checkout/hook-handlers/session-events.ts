import { claimsCompletion } from "../../core/activity/completion-claim.ts";
import { readRequest } from "../../core/activity/prompt-intent.ts";
import type { HarnessEvent } from "../../harnesses/interface/hook-events.ts";
import { digest } from "../sessions/record-files.ts";
import { forgetOldSessions } from "../sessions/session-records.ts";
import type { HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";
import { reportSession, reportSessionEnd, type SessionNews } from "./report-session.ts";

type SessionEvent = Exclude<HarnessEvent, { type: "before" | "after" }>;

export async function handleSessionEvent(contexts: HookContexts, event: SessionEvent): Promise<Reaction | null> {
  const [context] = contexts;
  const log = (more?: { continues?: boolean; claimed?: boolean; reminded?: boolean }) =>
    context.records.log({ at: Date.now(), event: event.type, place: digest(context.checkout.root), ...more });
  if (event.type === "stop") {
    const claimed = !event.isRepeat && claimsCompletion(event.message);
    const reminder = claimed ? await (await import("./reminder.ts")).reminderFor(contexts) : null;
    log(claimed ? { claimed, reminded: reminder !== null } : undefined);
    return reminder;
  }
  // Only the person's own prompts count, and not those from the harness or from a parent to its subagent.
  if (event.type === "prompt" && (event.text === null || context.identity.subagent !== null)) return null;
  const briefs = event.type === "start" || (event.type === "prompt" && event.briefs);
  const brief = async (news: SessionNews) =>
    briefs ? (await import("./briefing.ts")).briefingFor(contexts.at(-1) ?? context, news) : null;
  const request = event.type === "prompt" ? readRequest(event.text ?? "") : undefined;
  log(request === "continue" ? { continues: true } : undefined);
  switch (event.type) {
    case "start": {
      const arrival = event.source === "resume" ? "resumed" : "new";
      const news = await reportSession(context, { arrival, isClear: event.source === "clear" });
      if (event.source === "new") forgetOldSessions(context.checkout, Date.now());
      return brief(news);
    }
    case "prompt": {
      const news = await reportSession(context, { request });
      const [{ notices, read_only }, briefing] = [news, await brief(news)];
      if (briefing?.status) return briefing;
      return notices.length > 0 || read_only ? { type: "news", notices, read_only } : null;
    }
    case "end":
      await reportSessionEnd(context);
      return null;
  }
}
