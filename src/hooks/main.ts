import type { Environment } from "../checkout/git.ts";
import type { Reaction } from "../checkout/harness/event.ts";
import { harmless, jsonLine, print, STDERR, STDOUT } from "../cli/terminal.ts";
import { messageOf, systemCode, toVouchError, VouchError } from "../core/errors.ts";
import { type HookedHarness, PROBE_EVENT } from "../core/harnesses.ts";
import { openObserver } from "../observer.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { type Dialect, eventOf } from "./dialect.ts";
import { gemini } from "./gemini.ts";
import { DOCTOR_HINT, type Fields, requiredText, textOf } from "./payload.ts";

const DIALECTS: Record<HookedHarness, Dialect> = { claude, codex, gemini };

export interface HookCall {
  harness: HookedHarness;
  env: Environment;
  as?: string | undefined;
  payload(): Fields;
}

/**
 * Answers one hook call. Whatever goes wrong, it warns and lets the agent go on: any status but 0 would alarm the
 * harness, and 2 would deny the tool or keep the agent from stopping.
 */
export async function runHook({ harness, env, as, payload: read }: HookCall): Promise<0 | "needs-full-bundle"> {
  const observer = openObserver({ env, as });
  try {
    const payload = readAsOwn(read);
    const name = requiredText(payload, "hook_event_name");
    const cwd = textOf(payload.cwd) ?? ".";
    if (name === PROBE_EVENT) {
      await observer.probe(cwd, harness);
      print(STDOUT, jsonLine({ systemMessage: `${PROBE_EVENT} answered.` }));
      return 0;
    }
    const dialect = DIALECTS[harness];
    const event = eventOf(dialect, name, payload, cwd);
    if (!event) return 0;
    const told = { harness, session: requiredText(payload, "session_id"), subagent: textOf(payload.agent_id) ?? null };
    // An agent may have left the project, as for an uninstall, and is still bound by what it took on there.
    const folders = [cwd, env.GEMINI_PROJECT_DIR, env.CLAUDE_PROJECT_DIR, "."].flatMap((folder) => folder ?? []);
    const reaction = await observer.observe({ told, event, cwd, folders, followsShell: dialect.followsShell });
    if (reaction) print(STDOUT, jsonLine(await answer(dialect, name, reaction)));
  } catch (thrown) {
    if (systemCode(thrown) === "NEEDS_FULL_BUNDLE") return "needs-full-bundle";
    const { message, hint } = toVouchError(thrown);
    const warning = harmless(`Vouch: this hook did nothing. ${message} ${hint}`);
    print(STDERR, `${warning}\n`);
    if (env.VOUCH_DEBUG) console.error(thrown);
    print(STDOUT, jsonLine({ systemMessage: warning }));
  } finally {
    await observer.close();
  }
  return 0;
}

/** The launcher reads the payload, and its errors are of another bundle's class. */
function readAsOwn(read: () => Fields): Fields {
  try {
    return read();
  } catch (error) {
    throw new VouchError("invalid_input", messageOf(error), DOCTOR_HINT);
  }
}

async function answer(dialect: Dialect, hookEventName: string, reaction: Reaction): Promise<object> {
  const text = (await import("./wording.ts")).say(reaction);
  if (reaction.type === "denial") return dialect.denial(text);
  if (reaction.type === "reminder") return { decision: "block", reason: text };
  return { hookSpecificOutput: { hookEventName, additionalContext: text } };
}
