import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { toVouchError } from "../../core/errors/errors.ts";
import type { ResultOf } from "../../core/operation/operation.ts";
import type { DescribedCall } from "../../core/operation/side-effects.ts";
import { type Confinement, toolDenial } from "../../core/task/allowed-tools.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { hasDefinitions, noteDefinitions } from "../sessions/definition-records.ts";
import type { HookContext } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";
import { type ClassifiedCall, isUnknownChange } from "./tool-call.ts";

// Decides whether a tool call is denied. The rules are the ledger's, and local records only say when it need not be
// asked.

type Rules = ResultOf<LedgerOperations["session_rules"]>;

export function rememberRules({ checkout, records, caller }: HookContext, rules: Rules): void {
  records.isGoverned = rules.governed;
  records.markConfined(caller.subagent, rules.confinements.length > 0);
  if (rules.has_definitions) noteDefinitions({ checkout });
}

export async function denialOf(context: HookContext, call: ClassifiedCall): Promise<Reaction | null> {
  const { records, checkout, caller, ledger } = context;
  const isUnknown = isUnknownChange(call);
  if (!((call.kind === "edit" || isUnknown || call.vouch) && records.isGoverned) && !hasDefinitions(checkout))
    return null;
  // Opening a deleted ledger would create an empty one, which would allow everything.
  if (!context.isRemote && !existsSync(checkout.ledgerFile) && records.isConfined(caller.subagent))
    return confinedDenial(context, call, [{ halted: "the ledger with the task that you hold is gone" }]);
  let rules: Rules;
  try {
    rules = await ledger.call("session_rules", {});
  } catch (error) {
    // A failed hook usually lets the call through. For a session that is confined by a definition, it denies it.
    if (!records.isConfined(caller.subagent)) throw error;
    const halted = `the task that you hold cannot be read (${toVouchError(error).message})`;
    return confinedDenial(context, call, [{ halted }]);
  }
  unlessDiskFails(() => rememberRules(context, rules));
  if (call.kind === "edit" && rules.read_only) return { type: "denial" };
  if (isUnknown && rules.read_only) return { type: "denial", unknown: call.tool };
  if (rules.read_only && (await wouldWrite(context, call))) return { type: "denial" };
  return confinedDenial(context, call, rules.confinements);
}

/** Whether its calls of Vouch would write anything but a temporary file. One that does not parse writes nothing. */
async function wouldWrite(context: HookContext, { vouch }: ClassifiedCall): Promise<boolean> {
  if (!vouch) return false;
  const { isScratch } = await import("../shell/scratch-files.ts");
  const calls = await Promise.all(vouch.calls.map((one) => context.describe(one, vouch.cwd).catch(() => null)));
  const isTemporary = (path: string) => isScratch(context.checkout, resolve(vouch.cwd, path));
  return calls.some((one) => one?.writes && (one.writes.length === 0 || !one.writes.every(isTemporary)));
}

async function confinedDenial(
  context: HookContext,
  call: ClassifiedCall,
  confinements: Confinement[],
): Promise<Reaction | null> {
  if (confinements.length === 0) return null;
  const { vouch } = call;
  let own: DescribedCall[] | null;
  try {
    own = vouch?.isAll ? await Promise.all(vouch.calls.map((one) => context.describe(one, vouch.cwd))) : null;
  } catch (error) {
    // The call would be refused for the same reason.
    const { message, hint } = toVouchError(error);
    return { type: "denial", reason: `${message} ${hint}` };
  }
  for (const confinement of confinements) {
    let reason = toolDenial(confinement, { ...call, own });
    if (!reason && "scope" in confinement && confinement.scope) {
      const { scopeDenial, scopeDenialOfVouch } = await import("./scope-denial.ts");
      if (call.paths) reason = scopeDenial(context.checkout, confinement, call.paths);
      for (const one of own ?? []) reason ??= scopeDenialOfVouch(context.checkout, confinement, call, one);
    }
    if (reason) return { type: "denial", reason };
  }
  return null;
}
