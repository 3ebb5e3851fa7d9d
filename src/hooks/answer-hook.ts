import type { Observer } from "../app/hook-observer.ts";
import { borrowersOf, FULL_HARNESSES, HARNESSES, type HookedHarness } from "../harnesses/index.ts";
import { PROBE_EVENT } from "../harnesses/interface/hook-events.ts";
import { optionalText, type PayloadFields, requiredText } from "../harnesses/interface/payload-fields.ts";
import type { Environment } from "../system/environment/environment.ts";
import { eventOf } from "./read-event.ts";

/** Some harnesses also set the variable of an older one, so those later in the registry are read first. */
const PROJECT_VARIABLES = FULL_HARNESSES.flatMap(({ variables }) => variables.projectFolder ?? []).reverse();

/** Returns the answer to a payload, in its harness's dialect, or null if there is nothing to say. */
export async function answerHook(
  observer: Observer,
  named: HookedHarness,
  sent: PayloadFields,
  env: Environment,
): Promise<object | null> {
  const hookEventName = requiredText(sent, "hook_event_name");
  if (hookEventName === PROBE_EVENT) {
    await observer.probe(optionalText(sent.cwd) ?? ".", named);
    return { systemMessage: `${PROBE_EVENT} answered.` };
  }
  const harness = borrowersOf(named).find((name) => HARNESSES[name].borrows?.isSender(sent, env)) ?? named;
  if (harness !== named && (await (await import("./own-hook.ts")).hasOwnHook(harness, hookEventName, env))) return null;
  const { dialect } = await HARNESSES[harness].loadDialect();
  const payload = dialect.normalise?.(sent) ?? sent;
  const cwd = optionalText(payload.cwd) ?? ".";
  const event = eventOf(dialect, hookEventName, payload, cwd);
  if (!event) return null;
  const identity = {
    harness,
    session: requiredText(payload, "session_id"),
    subagent: optionalText(payload.agent_id) ?? null,
  };
  // An agent may have left the project's folder, as for an uninstall, and its task or contract still applies.
  const folders = [cwd, ...PROJECT_VARIABLES.map((name) => env[name])].flatMap((folder) => folder ?? []);
  const reaction = await observer.observe({ identity, event, cwd, folders, followsShell: dialect.followsShell });
  if (!reaction) return null;

  const text = (await import("./reaction-text.ts")).reactionText(reaction);
  if (reaction.type === "denial") return dialect.denial(text);
  if (reaction.type === "reminder") return dialect.reminder?.(text) ?? { decision: "block", reason: text };
  // The person relies on an inspection, so they too are told that it is over, where the harness can show that.
  const ended = "notices" in reaction && reaction.notices.find(({ code }) => code === "INSPECTION_ENDED");
  const shown = ended && { systemMessage: `Vouch: ${ended.message}` };
  return dialect.context?.(text) ?? { hookSpecificOutput: { hookEventName, additionalContext: text }, ...shown };
}
