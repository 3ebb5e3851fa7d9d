import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Checkout, findCheckout, worktreeAt } from "../checkout/repository/repository.ts";
import { detectHarness } from "../checkout/sessions/identify.ts";
import { hasEnded } from "../checkout/sessions/liveness.ts";
import { takeMcpCaller } from "../checkout/sessions/mcp-callers.ts";
import { ledgerStamp } from "../checkout/sessions/record-files.ts";
import { SessionRecords } from "../checkout/sessions/session-records.ts";
import { type HarnessIdentity, lastHookIdentity } from "../checkout/sessions/worktree-records.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import type { Declaration, Reply, ResultOf } from "../core/operation/operation.ts";
import type { LedgerOperations } from "../ledger/operations.ts";
import { perform } from "./app.ts";
import { loadOperations, type OperationName, unknownOperation } from "./operations.ts";
import { type Entrance, openWorkspaces, resolveFolder, type VouchOptions } from "./workspaces.ts";

// Calls on behalf of an agent, from a process that outlives its sessions and does not move when it does.

/** What came with a call. */
export interface Origin {
  harness?: string | undefined;
  session?: string | undefined;
  subagent?: string | undefined;
  /** The harness's id for the tool call. */
  call?: string | undefined;
  /** The folder that the agent says it works in. */
  cwd?: string | undefined;
  signal?: AbortSignal | undefined;
}

type OwnWork = ResultOf<LedgerOperations["own_work"]>;

export interface Offer {
  /** Every operation, whether or not it is offered. */
  operations: Record<OperationName, Declaration>;
  offered: readonly OperationName[];
}

export interface Relay extends Offer {
  /** With one, each reply names the `worktree` that it judged. */
  hasCheckout: boolean;
  /** It rejects only with a `VouchError`. */
  call(name: string, input: unknown, origin: Origin): Promise<Reply<object>>;
  close(): Promise<void>;
}

export function requireOffered(name: string, { operations, offered }: Offer): OperationName {
  if (offered.includes(name as OperationName)) return name as OperationName;
  if (!Object.hasOwn(operations, name)) throw unknownOperation(name, offered);
  const why = operations[name as OperationName].needsShell
    ? "starts programs, calls a model or changes settings, which a server outside your sandbox must not do"
    : "needs your checkout, which a team's server does not have";
  throw new VouchError("not_allowed", `${name} ${why}.`, "Use the vouch command in your shell. See: vouch help all");
}

export async function openRelay({ agent, session, ...options }: VouchOptions): Promise<Relay> {
  const operations = await loadOperations();
  const offered = (Object.keys(operations) as OperationName[]).filter((name) => !operations[name].needsShell);
  const { env = process.env } = options;
  const workspaces = openWorkspaces(options);
  let lastOwnWork: { key: string | null; own: OwnWork } | undefined;
  let lastClaimedIn: string | null = null;

  /** A server's caller is an agent, even one that shows no sign of it. */
  function identityOf(origin: Origin, project: Checkout | null): HarnessIdentity {
    const harness = agent ?? origin.harness ?? detectHarness(env, project)?.harness ?? "agent";
    const detected = detectHarness(env, project, harness);
    const own = session ?? origin.session ?? detected?.session ?? null;
    // A server keeps the id of the session that started it, also after that was cleared.
    const last = project && own !== null && hasEnded(project, harness, own) ? lastHookIdentity(project) : undefined;
    return { harness, session: last?.harness === harness ? last.session : own, subagent: origin.subagent ?? null };
  }

  /** Every call asks, and a local ledger shows that the answer still stands without being read. */
  async function ownWork({ caller, checkout, ledger, isRemote }: Workspace): Promise<OwnWork> {
    const key = checkout && !isRemote ? JSON.stringify([caller, ledgerStamp(checkout)]) : null;
    if (key === null || lastOwnWork?.key !== key) lastOwnWork = { key, own: await ledger.call("own_work", {}) };
    return lastOwnWork.own;
  }

  /** Where the agent says it is; else where hooks saw it go; else where its work is; else where the server started. */
  async function entranceFor(origin: Origin): Promise<Entrance> {
    const home = resolveFolder(options.cwd ?? ".");
    const project = findCheckout(home);
    const recorded = project && origin.call !== undefined ? takeMcpCaller(project, origin.call) : undefined;
    const entrance = {
      reported: recorded ?? identityOf(origin, project),
      as: recorded?.actor,
      session: recorded?.seat,
      cwd: home,
    };
    if (origin.cwd !== undefined) return { ...entrance, cwd: within(project, resolve(home, origin.cwd)) };
    if (!project) return entrance;

    const usable = (folder: string | null | undefined) =>
      folder && existsSync(folder) && worktreeAt(project, folder)?.root === folder ? folder : undefined;
    const cwd = usable(recorded?.worktree) ?? home;
    const workspace = await workspaces.enter({ ...entrance, cwd }).catch(() => undefined);
    if (!workspace) return entrance;
    const { caller, checkout } = workspace;
    const seen = SessionRecords.of(project, caller).locationOf(caller.subagent);
    const moved = seen?.moved ? usable(seen.worktree) : undefined;
    const own = moved ? undefined : await ownWork(workspace);
    // Without a session, the ledger cannot link a claim in another worktree to this caller.
    const isLost = caller.session === null && own?.refs.length === 0;
    const found = moved ?? usable(isLost ? lastClaimedIn : own?.worktree);
    return { ...entrance, cwd: found === undefined || found === checkout?.root ? cwd : found };
  }

  return {
    operations,
    offered,
    hasCheckout: true,
    async call(name, input, origin) {
      try {
        const operation = requireOffered(name, { operations, offered });
        const entrance = { ...(await entranceFor(origin)), controls: { signal: origin.signal } };
        const reply = await perform(workspaces, entrance, operation, input);
        const worktree = findCheckout(entrance.cwd ?? ".")?.root ?? null;
        if (operation === "claim_next" || operation === "set_status")
          lastClaimedIn = Reflect.get(reply, "holder") === null ? null : worktree;
        return { ...reply, worktree };
      } catch (error) {
        throw toVouchError(error);
      }
    },
    close: workspaces.close,
  };
}

/** A server that was started in a project stays in it. */
function within(project: Checkout | null, given: string): string {
  const folder = resolveFolder(given);
  if (!project || worktreeAt(project, folder)) return folder;
  const hint = `Name a worktree of ${project.root}, or leave cwd out.`;
  throw new VouchError("not_allowed", `${folder} is not in the project that this server was started for.`, hint);
}
