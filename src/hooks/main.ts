import type { Environment } from "../checkout/git.ts";
import { harmless, jsonLine, print, STDERR, STDOUT } from "../cli/terminal.ts";
import { messageOf, systemCode, toVouchError, VouchError } from "../core/errors.ts";
import type { HookedHarness } from "../core/harnesses.ts";
import { openObserver } from "../observer.ts";
import { answerHook } from "./answer.ts";
import { DOCTOR_HINT, type Fields } from "./payload.ts";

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
export async function runHook({ harness, env, as, payload }: HookCall): Promise<0 | "needs-full-bundle"> {
  const observer = openObserver({ env, as });
  try {
    const answer = await answerHook(observer, harness, readAsOwn(payload), env);
    if (answer) print(STDOUT, jsonLine(answer));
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
