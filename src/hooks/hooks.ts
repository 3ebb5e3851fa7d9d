// Answers a harness's hook call, translating between its dialect and Vouch's own events.

import { type DescribeCommand, openObserver } from "../app/hook-observer.ts";
import { toVouchError } from "../core/errors/errors.ts";
import type { HookedHarness } from "../harnesses/index.ts";
import { requiredText } from "../harnesses/interface/payload-fields.ts";
import type { Environment } from "../system/environment/environment.ts";
import { print, STDERR, STDOUT } from "../system/process/stdio.ts";
import { escapeControls, jsonLine } from "../util/text/escape.ts";
import { answerHook } from "./answer-hook.ts";
import { readPayload } from "./read-payload.ts";

export interface HookCall {
  harness: HookedHarness;
  env: Environment;
  as?: string | undefined;
  describeCommand: DescribeCommand;
  /** Is told the name of the event before it is answered. */
  onEvent?(name: string): void;
}

/**
 * Answers one hook call. Whatever goes wrong, it warns and lets the agent go on: any status but 0 would alarm the
 * harness, and 2 would deny the tool or keep the agent from stopping.
 */
export async function runHook({ harness, env, as, describeCommand, onEvent }: HookCall): Promise<0> {
  const observer = openObserver({ env, as }, describeCommand);
  try {
    const payload = readPayload();
    onEvent?.(requiredText(payload, "hook_event_name"));
    const answer = await answerHook(observer, harness, payload, env);
    if (answer) print(STDOUT, jsonLine(answer));
  } catch (thrown) {
    const { message, hint } = toVouchError(thrown);
    const warning = escapeControls(`Vouch: this hook did nothing. ${message} ${hint}`);
    print(STDERR, `${warning}\n`);
    if (env.VOUCH_DEBUG) console.error(thrown);
    print(STDOUT, jsonLine({ systemMessage: warning }));
  } finally {
    await observer.close();
  }
  return 0;
}
