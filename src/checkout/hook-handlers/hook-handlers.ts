// Handles the events that a harness's hooks report: it records tool calls, denies some, and turns checks into receipts.

import type { CallEntry, CallOutcome } from "../../core/activity/activity.ts";
import { HARNESSES } from "../../harnesses/index.ts";
import type { HarnessEvent, ToolResult } from "../../harnesses/interface/hook-events.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { type Checkout, worktreeAt } from "../repository/repository.ts";
import { loadCall } from "../sessions/call-records.ts";
import { editedFiles } from "../sessions/edited-files.ts";
import { ledgerMark, saveMcpCaller } from "../sessions/mcp-callers.ts";
import { digest } from "../sessions/record-files.ts";
import { SessionRecords } from "../sessions/session-records.ts";
import { countChange, noteHookIdentity, withRootSession } from "../sessions/worktree-records.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { denialOf } from "./denial.ts";
import type { HookContext, HookContexts } from "./hook-context.ts";
import type { Reaction } from "./reaction.ts";
import { reportSession } from "./report-session.ts";
import { type ClassifiedCall, classifyCall } from "./tool-call.ts";

export interface Observation {
  identity: HookContext["identity"];
  event: HarnessEvent;
  /** The folder that the harness reports. `here` is the project's worktree for it. */
  cwd: string;
  here: Checkout;
  /** Whether that folder follows the agent's shell. Otherwise it says little of where the agent works. */
  followsShell: boolean;
  env: Workspace["env"];
  describe: HookContext["describe"];
  enter(cwd: string, identity: HookContext["identity"]): Promise<Workspace>;
}

/** Handles one event. Most tool calls only update a few small files, and never open the ledger. */
export async function observe(observation: Observation): Promise<Reaction | null> {
  const { event, here, cwd, env } = observation;
  const { namesParentOnly } = HARNESSES[observation.identity.harness];
  const identity = namesParentOnly ? withRootSession(here, observation.identity) : observation.identity;
  async function contextAt(checkout: Checkout): Promise<HookContext> {
    const workspace = await observation.enter(checkout.root, identity);
    return {
      ...workspace,
      checkout,
      identity,
      describe: observation.describe,
      records: SessionRecords.of(checkout, workspace.caller),
    };
  }

  if (event.type === "before" || event.type === "after") {
    const call = await classifyCall(event.call, here, cwd, env);
    const context = await contextAt(call.worktrees[0] ?? here);
    // This comes before anything that could fail, since a hook that fails lets the call through.
    const denial = event.type === "before" ? await denialOf(context, call) : null;
    if (denial) {
      unlessDiskFails(() => context.records.log({ ...entryOf(context, call, "before"), outcome: "denied" }));
      return denial;
    }
    const isAtWork =
      !["read", "other"].includes(call.kind) &&
      call.worktrees.length > 0 &&
      !["vouch", "unknown"].includes(call.action.type);
    trackLocation(context, observation, isAtWork);
    if (event.type === "before") return beforeCall(context, call);
    const reaction = await afterCall(context, call, event.result);
    const hasUntold = HARNESSES[identity.harness].ignoresPromptAnswer && !reaction;
    return hasUntold ? (context.records.take<Reaction>("untold") ?? null) : reaction;
  }
  const context = await contextAt(here);
  trackLocation(context, observation, false);
  const lastWorktree = context.records.locationOf(identity.subagent)?.worktree ?? here.root;
  const otherWorktree = lastWorktree === here.root ? null : worktreeAt(here, lastWorktree);
  const contexts: HookContexts = [context, ...(otherWorktree ? [await contextAt(otherWorktree)] : [])];
  if (event.type === "message" || event.type === "stop") return (await import("./stop.ts")).handleStop(contexts, event);
  return (await import("./session-events.ts")).handleSessionEvent(contexts, event);
}

/**
 * Records the agent's worktree: the one that it last worked in, or that its shell moved to if the harness reports that.
 */
function trackLocation(
  { records, checkout, identity }: HookContext,
  { here, followsShell }: Observation,
  isAtWork: boolean,
): void {
  noteHookIdentity(checkout, identity);
  const shell = `shell ${identity.subagent}`;
  const hasShellMoved = followsShell && records.locationOf(shell)?.worktree !== here.root;
  if (hasShellMoved) records.moveTo(here.root, shell);
  if (hasShellMoved || !records.locationOf(identity.subagent)) records.moveTo(here.root, identity.subagent);
  if (isAtWork) records.moveTo(checkout.root, identity.subagent);
}

const mayChange = ({ kind }: ClassifiedCall) => kind === "edit" || kind === "change";

function entryOf(
  { checkout }: HookContext,
  { id, tool, kind, key, paths }: ClassifiedCall,
  event: CallEntry["event"],
): CallEntry {
  const entry = { at: Date.now(), event, place: digest(checkout.root), id: digest(id), tool: tool.slice(0, 100) };
  return { ...entry, kind, key, ...(kind === "edit" && paths?.length && { files: editedFiles(paths, event) }) };
}

async function beforeCall(context: HookContext, call: ClassifiedCall): Promise<Reaction | null> {
  const { records, checkout, identity, env } = context;
  const isWatched = mayShowACheck(context, call);
  const moves = call.onlyMoves && (await (await import("../own-change/open-work.ts")).writesToRemember(context));
  records.log({ ...entryOf(context, call, "before"), ...(moves && { moves }) });
  if (mayChange(call)) call.worktrees.forEach(countChange);
  if (call.action.type === "vouch")
    saveMcpCaller(checkout, call.id, {
      ledger: ledgerMark(env),
      ...identity,
      actor: env.VOUCH_ACTOR || undefined,
      seat: env.VOUCH_SESSION || undefined,
      worktree: checkout.root,
    });
  if (records.isContactDue) {
    // With a ledger on a server, this reply may be the first to show that the task has a definition.
    const { confinements } = await reportSession(context, {});
    const denial = confinements.length > 0 && (await denialOf(context, call));
    if (denial) return denial;
  }
  if (isWatched) await (await import("./receipts/begin-call.ts")).beginCall(context, call);
  return null;
}

function mayShowACheck({ records, checkout, isRemote }: HookContext, { shell, action, kind }: ClassifiedCall): boolean {
  if (typeof shell?.direct !== "object" || action.type !== "shell" || action.background) return false;
  if (kind === "change") return isRemote || !records.hasNothingToLink(checkout);
  // Under a contract even a command that only reads, such as `test -f`, may serve as a check.
  return kind === "check" || (kind === "read" && records.isGoverned);
}

async function afterCall(context: HookContext, call: ClassifiedCall, result: ToolResult): Promise<Reaction | null> {
  const begun = call.shell && loadCall(context.records, call.id);
  const pending = begun && !begun.ended ? begun : undefined;
  // A change is counted again at its end, since a check may have begun meanwhile. A watched call is not, or its own
  // receipt would be stale at once.
  if (mayChange(call) && !pending) call.worktrees.forEach(countChange);
  let reaction: Reaction | null = null;
  try {
    if (pending) reaction = await (await import("./receipts/finish-call.ts")).finishCall(context, pending, result);
    if (!reaction && call.shell?.checks.length)
      reaction = await (await import("./receipts/explain-call.ts")).explainCall(context, call, result);
    return reaction;
  } finally {
    const receipt = reaction?.type === "receipt" || undefined;
    context.records.log({ ...entryOf(context, call, "after"), outcome: outcomeOf(result), ms: result.ms, receipt });
  }
}

function outcomeOf(result: ToolResult): CallOutcome {
  if (result.ended === "exit") return result.status === 0 ? "ok" : "failed";
  return result.ended === "ok" ? "ok" : result.ended === "error" ? "failed" : "unknown";
}
