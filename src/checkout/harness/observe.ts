import type { CallEntry, CallOutcome } from "../../core/activity.ts";
import { unlessDiskFails } from "../files.ts";
import { type Checkout, worktreeAt } from "../locate.ts";
import type { Workspace } from "../workspace.ts";
import { AgentRecords } from "./agent-records.ts";
import { attend } from "./attend.ts";
import { type KnownCall, knowCall } from "./call.ts";
import { loadCall } from "./call-records.ts";
import type { HarnessEvent, Reaction, ToolResult } from "./event.ts";
import { digest } from "./records.ts";
import { denialOf } from "./rules.ts";
import { leaveTicket } from "./tickets.ts";
import { countChange, noteSighting, type Sighting } from "./worktree-records.ts";

/** An agent at one event. */
export interface Scene extends Workspace {
  checkout: Checkout;
  records: AgentRecords;
  told: Sighting;
}

export interface Observation {
  told: Sighting;
  event: HarnessEvent;
  /** The folder that the harness reports, and the project's worktree that goes with it. */
  cwd: string;
  here: Checkout;
  /** Whether that folder follows the agent's shell. Otherwise it says little of where the agent works. */
  followsShell: boolean;
  env: Workspace["env"];
  enter(cwd: string): Promise<Workspace>;
}

/** Takes note of one event. Most tool calls end here, in a few small files, without the ledger. */
export async function observe(observation: Observation): Promise<Reaction | null> {
  const { event, here, told, cwd, env } = observation;
  async function sceneAt(checkout: Checkout): Promise<Scene> {
    const workspace = await observation.enter(checkout.root);
    return { ...workspace, checkout, told, records: AgentRecords.of(checkout, workspace.caller) };
  }

  if (event.type === "before" || event.type === "after") {
    const call = await knowCall(event.call, here, cwd, env);
    const scene = await sceneAt(call.places[0] ?? here);
    // Before anything that could fail, since a hook that fails lets the call through.
    const denial = event.type === "before" ? await denialOf(scene, call) : null;
    if (denial) {
      unlessDiskFails(() => scene.records.log({ ...entryOf(scene, call, "before"), outcome: "denied" }));
      return denial;
    }
    const isAtWork = !["read", "other"].includes(call.kind) && call.places.length > 0 && call.action.type !== "vouch";
    follow(scene, observation, isAtWork);
    return event.type === "before" ? beforeCall(scene, call) : afterCall(scene, call, event.result);
  }
  const scene = await sceneAt(here);
  follow(scene, observation, false);
  const went = scene.records.whereabouts(told.subagent)?.worktree ?? here.root;
  const elsewhere = went === here.root ? null : worktreeAt(here, went);
  const { react } = await import("./session.ts");
  return react([scene, ...(elsewhere ? [await sceneAt(elsewhere)] : [])], event);
}

/** An agent is where it last did something; or where its shell went, if the harness tells that. */
function follow({ records, checkout, told }: Scene, { here, followsShell }: Observation, isAtWork: boolean): void {
  noteSighting(checkout, told);
  const shell = `shell ${told.subagent}`;
  const hasShellMoved = followsShell && records.whereabouts(shell)?.worktree !== here.root;
  if (hasShellMoved) records.moveTo(here.root, shell);
  if (hasShellMoved || !records.whereabouts(told.subagent)) records.moveTo(here.root, told.subagent);
  if (isAtWork) records.moveTo(checkout.root, told.subagent);
}

const mayChange = ({ kind }: KnownCall) => kind === "edit" || kind === "change";

function entryOf({ checkout }: Scene, { id, tool, kind, key }: KnownCall, event: CallEntry["event"]): CallEntry {
  return { at: Date.now(), event, place: digest(checkout.root), id: digest(id), tool: tool.slice(0, 100), kind, key };
}

async function beforeCall(scene: Scene, call: KnownCall): Promise<Reaction | null> {
  const { records, checkout, told, env } = scene;
  const isWatched = mayShowACheck(scene, call);
  records.log(entryOf(scene, call, "before"));
  if (mayChange(call)) call.places.forEach(countChange);
  if (call.action.type === "vouch")
    leaveTicket(checkout, call.id, {
      ...told,
      actor: env.VOUCH_ACTOR || undefined,
      seat: env.VOUCH_SESSION || undefined,
      worktree: checkout.root,
    });
  if (records.isContactDue) {
    // On another machine's ledger, this may be the first that is heard of a definition.
    const { confinements } = await attend(scene, {});
    const denial = confinements.length > 0 && (await denialOf(scene, call));
    if (denial) return denial;
  }
  if (isWatched) await (await import("./begin-call.ts")).beginCall(scene, call);
  return null;
}

function mayShowACheck({ records, checkout, isRemote }: Scene, { shell, action, kind }: KnownCall): boolean {
  if (typeof shell?.direct !== "object" || action.type !== "shell" || action.background) return false;
  if (kind === "change") return isRemote || !records.hasNothingToLink(checkout);
  // Under a contract even a mere look, such as `test -f`, may be what shows a check.
  return kind === "check" || (kind === "read" && records.isGoverned);
}

async function afterCall(scene: Scene, call: KnownCall, result: ToolResult): Promise<Reaction | null> {
  const begun = call.shell && loadCall(scene.records, call.id);
  const pending = begun && !begun.ended ? begun : undefined;
  // Counted at both ends, since a check may have begun meanwhile. One that was watched must not end its own proof.
  if (mayChange(call) && !pending) call.places.forEach(countChange);
  let reaction: Reaction | null = null;
  try {
    if (pending) reaction = await (await import("./finish-call.ts")).finishCall(scene, pending, result);
    if (!reaction && call.shell?.checks.length)
      reaction = await (await import("./begin-call.ts")).explainCall(scene, call, result);
    return reaction;
  } finally {
    const receipt = reaction?.type === "receipt" || undefined;
    scene.records.log({ ...entryOf(scene, call, "after"), outcome: outcomeOf(result), ms: result.ms, receipt });
  }
}

function outcomeOf(result: ToolResult): CallOutcome {
  if (result.ended === "exit") return result.status === 0 ? "ok" : "failed";
  return result.ended === "ok" ? "ok" : result.ended === "error" ? "failed" : "unknown";
}
