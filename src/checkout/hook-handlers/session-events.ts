import { readRequest } from "../../core/activity/prompt-intent.ts";
import { HARNESSES } from "../../harnesses/index.ts";
import type { HarnessEvent } from "../../harnesses/interface/hook-events.ts";
import { digest } from "../sessions/record-files.ts";
import { forgetOldSessions } from "../sessions/session-records.ts";
import type { HookContext, HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";
import { reportSession, reportSessionEnd, type SessionNews } from "./report-session.ts";

type SessionEvent = Exclude<HarnessEvent, { type: "before" | "after" | "message" | "stop" }>;

export async function handleSessionEvent(contexts: HookContexts, event: SessionEvent): Promise<Reaction | null> {
  const [context] = contexts;
  // Only the person's own prompts count, and not those from the harness or from a parent to its subagent.
  if (event.type === "prompt" && (event.text === null || context.identity.subagent !== null)) return null;
  const briefs = event.type === "start" || (event.type === "prompt" && event.briefs);
  const brief = async (news: SessionNews) =>
    briefs ? (await import("./briefing.ts")).briefingFor(contexts.at(-1) ?? context, news) : null;
  const request = event.type === "prompt" ? await requestOf(context, event.text ?? "") : undefined;
  const entry = { at: Date.now(), event: event.type, place: digest(context.checkout.root) };
  context.records.log({ ...entry, ...(request === "question" && { asks: true }) });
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
      const told = notices.length > 0 || read_only ? ({ type: "news", notices, read_only } as const) : null;
      const reaction = briefing?.status ? briefing : told;
      if (!HARNESSES[context.identity.harness].ignoresPromptAnswer) return reaction;
      // The agent is told after its next tool call. What was kept at an earlier prompt is out of date, but for its news.
      const earlier = context.records.take<SessionNews>("untold")?.notices ?? [];
      const whole = { type: "news", read_only, ...reaction, notices: [...earlier, ...notices] };
      if (reaction || earlier.length > 0) context.records.keep("untold", whole);
      return null;
    }
    case "end":
      await reportSessionEnd(context);
      return null;
  }
}

async function requestOf({ records }: HookContext, prompt: string) {
  if (!records.isGoverned) return readRequest(prompt);
  return (await import("../../core/activity/inspection-prompt.ts")).readRequestInInspection(prompt);
}
