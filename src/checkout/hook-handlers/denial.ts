import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Confinement, toolDenial } from "../../core/confinement.ts";
import { toVouchError } from "../../core/errors.ts";
import type { ResultOf } from "../../core/operation.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import { unlessDiskFails } from "../files.ts";
import type { Checkout } from "../locate.ts";
import { recordsOf, writeRecord } from "../sessions/record-files.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import type { Workspace } from "../workspace.ts";
import type { HookContext } from "./hook-handlers.ts";
import type { Reaction } from "./reaction.ts";
import type { ClassifiedCall } from "./tool-call.ts";

// Whether a tool call may be made. The ledger decides; files here only say when it need not be asked.

type Rules = ResultOf<LedgerOperations["session_rules"]>;

/** While it is there, any session may have come to hold a task with a definition, also by another's doing. */
const definitionsFile = (checkout: Checkout) => join(recordsOf(checkout), "definitions");

export function noteDefinitions({ checkout }: Pick<Workspace, "checkout">): void {
  if (checkout) writeRecord(definitionsFile(checkout), {});
}

/** For a claim, which no hook may have seen. */
export function noteConfined({ checkout, caller }: Workspace): void {
  noteDefinitions({ checkout });
  if (checkout && caller.kind === "agent") SessionRecords.of(checkout, caller).markConfined(caller.subagent, true);
}

export function rememberRules({ checkout, records, caller }: HookContext, rules: Rules): void {
  records.isGoverned = rules.governed;
  records.markConfined(caller.subagent, rules.confinements.length > 0);
  if (rules.has_definitions) noteDefinitions({ checkout });
}

export async function denialOf(context: HookContext, call: ClassifiedCall): Promise<Reaction | null> {
  const { records, checkout, caller, ledger } = context;
  if (!(call.kind === "edit" && records.isGoverned) && !existsSync(definitionsFile(checkout))) return null;
  // To ask would make an empty ledger, in which nobody holds anything.
  if (!context.isRemote && !existsSync(checkout.ledgerFile) && records.isConfined(caller.subagent))
    return confinedDenial(context, call, [{ halted: "the ledger with the task that you hold is gone" }]);
  let rules: Rules;
  try {
    rules = await ledger.call("session_rules", {});
  } catch (error) {
    // The one place where a hook fails closed.
    if (!records.isConfined(caller.subagent)) throw error;
    const halted = `the task that you hold cannot be read (${toVouchError(error).message})`;
    return confinedDenial(context, call, [{ halted }]);
  }
  unlessDiskFails(() => rememberRules(context, rules));
  if (call.kind === "edit" && rules.read_only) return { type: "denial" };
  return confinedDenial(context, call, rules.confinements);
}

async function confinedDenial(
  { checkout }: HookContext,
  call: ClassifiedCall,
  confinements: Confinement[],
): Promise<Reaction | null> {
  for (const confinement of confinements) {
    const isScoped = call.paths && "scope" in confinement && confinement.scope;
    const reason =
      toolDenial(confinement, call) ??
      (isScoped && (await import("./scope-denial.ts")).scopeDenial(checkout, confinement, call.paths ?? []));
    if (reason) return { type: "denial", reason };
  }
  return null;
}
