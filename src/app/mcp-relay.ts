import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Checkout, findCheckout, worktreeAt } from "../checkout/repository/repository.ts";
import { detectHarness } from "../checkout/sessions/identify.ts";
import { hasEnded } from "../checkout/sessions/liveness.ts";
import { ledgerMark, type McpCaller, takeMcpCaller } from "../checkout/sessions/mcp-callers.ts";
import { ledgerStamp } from "../checkout/sessions/record-files.ts";
import { SessionRecords } from "../checkout/sessions/session-records.ts";
import { type HarnessIdentity, lastHookIdentity } from "../checkout/sessions/worktree-records.ts";
import { readConnection } from "../checkout/workspace/connection.ts";
import type { Workspace } from "../checkout/workspace/workspace.ts";
import { toVouchError, VouchError } from "../core/errors/errors.ts";
import type { Notice } from "../core/errors/notices.ts";
import type { Declaration, Reply, ResultOf } from "../core/operation/operation.ts";
import { borrowersOf, HARNESSES, isHooked } from "../harnesses/index.ts";
import type { LedgerOperations } from "../ledger/operations.ts";
import type { Environment } from "../system/environment/environment.ts";
import { runOperation } from "./app.ts";
import { loadOperations, type OperationName, unknownOperation } from "./operations.ts";
import { type CallOrigin, openWorkspaces, resolveFolder, type VouchOptions } from "./workspaces.ts";

// Makes calls on behalf of an agent, from an MCP server. The server outlives the agent's sessions and does not follow
// it between worktrees, so it must work out the caller and the folder for each call.

/** What the harness sent along with a tool call. */
export interface McpMetadata {
  harness?: string | undefined;
  session?: string | undefined;
  subagent?: string | undefined;
  /** The harness's id for the tool call. */
  call?: string | undefined;
  /** The folder that the agent says it works in. */
  cwd?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** Where the server stands, and what the hook before a call recorded of it. */
interface Arrival {
  home: string;
  project: Checkout | null;
  recorded: McpCaller | undefined;
}

type OwnWork = ResultOf<LedgerOperations["own_work"]>;

export interface Offer {
  /** Every operation, whether or not it is offered. */
  operations: Record<OperationName, Declaration>;
  offered: readonly OperationName[];
}

export interface Relay extends Offer {
  /** If true, each reply names the `worktree` that it judged. */
  hasCheckout: boolean;
  /** It rejects only with a `VouchError`. */
  call(name: string, input: unknown, metadata: McpMetadata): Promise<Reply<object>>;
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
  const env = withoutReferences(options.env ?? process.env);
  const workspaces = openWorkspaces({ ...options, env });
  let lastOwnWork: { key: string | null; own: OwnWork } | undefined;
  let withheld: Promise<Notice[]> | undefined;
  let lastClaimedIn: string | null = null;

  /** An MCP server's caller is always an agent, even if no harness can be detected. */
  function identityOf(metadata: McpMetadata, project: Checkout | null): HarnessIdentity {
    const borrower = borrowersOf(agent ?? "").find((name) => name === metadata.harness);
    const harness = borrower ?? agent ?? metadata.harness ?? detectHarness(env, project)?.harness ?? "agent";
    const detected = detectHarness(env, project, harness);
    const own = session ?? metadata.session ?? detected?.session ?? null;
    // A server's environment keeps the id of the session that started it, even after that session was cleared.
    const last = project && own !== null && hasEnded(project, harness, own) ? lastHookIdentity(project) : undefined;
    return { harness, session: last?.harness === harness ? last.session : own, subagent: metadata.subagent ?? null };
  }

  /** Every call needs this, so the answer is reused for as long as a local ledger's files are unchanged. */
  async function ownWork({ caller, checkout, ledger, isRemote }: Workspace): Promise<OwnWork> {
    const key = checkout && !isRemote ? JSON.stringify([caller, ledgerStamp(checkout)]) : null;
    if (key === null || lastOwnWork?.key !== key) lastOwnWork = { key, own: await ledger.call("own_work", {}) };
    return lastOwnWork.own;
  }

  function arrivalOf({ call }: McpMetadata): Arrival {
    const home = resolveFolder(options.cwd ?? ".");
    const project = findCheckout(home);
    return { home, project, recorded: project && call !== undefined ? takeMcpCaller(project, call) : undefined };
  }

  /** A harness may hide VOUCH_URL from its servers, and a call must not then go to another ledger unnoticed. */
  async function checkLedger(metadata: McpMetadata, { project, recorded }: Arrival): Promise<Notice[]> {
    if (env.VOUCH_URL || !project) return [];
    if (recorded?.ledger !== undefined) {
      const isSaved = () => recorded.ledger === ledgerMark({ VOUCH_URL: readConnection(project)?.url });
      if (recorded.ledger === ledgerMark(env) || isSaved()) return [];
      const hint = `Run vouch setup ${recorded.harness}, and start ${recorded.harness} again.`;
      throw new VouchError("invalid_config", "VOUCH_URL is set for the agent, and is not passed to this server.", hint);
    }
    const { harness } = identityOf(metadata, project);
    if (!isHooked(harness) || !HARNESSES[harness].mcp.withholdsVariables) return [];
    // The settings count as they were at the first call, since no later edit changes this server's environment.
    withheld ??= import("../checkout/setup/withheld-ledger.ts").then(({ withheldLedgerNotices }) =>
      withheldLedgerNotices(project, harness),
    );
    return withheld;
  }

  /**
   * Works out the caller and its folder. The folder is the first of: the one that the agent names, the one that hooks
   * saw it move to, the worktree of its task, and the one that the server started in.
   */
  async function originOf(metadata: McpMetadata, { home, project, recorded }: Arrival): Promise<CallOrigin> {
    const origin = {
      reported: recorded ?? identityOf(metadata, project),
      as: recorded?.actor,
      session: recorded?.seat,
      cwd: home,
    };
    if (metadata.cwd !== undefined) return { ...origin, cwd: requireInProject(project, resolve(home, metadata.cwd)) };
    if (!project) return origin;

    const usable = (folder: string | null | undefined) =>
      folder && existsSync(folder) && worktreeAt(project, folder)?.root === folder ? folder : undefined;
    const cwd = usable(recorded?.worktree) ?? home;
    const workspace = await workspaces.enter({ ...origin, cwd }).catch(() => undefined);
    if (!workspace) return origin;
    const { caller, checkout } = workspace;
    const location = SessionRecords.of(project, caller).locationOf(caller.subagent);
    const moved = location?.moved ? usable(location.worktree) : undefined;
    const own = moved ? undefined : await ownWork(workspace);
    // Without a session, the ledger cannot link a claim in another worktree to this caller.
    const hasUnlinkedClaim = caller.session === null && own?.refs.length === 0;
    const found = moved ?? usable(hasUnlinkedClaim ? lastClaimedIn : own?.worktree);
    return { ...origin, cwd: found === undefined || found === checkout?.root ? cwd : found };
  }

  return {
    operations,
    offered,
    hasCheckout: true,
    async call(name, input, metadata) {
      try {
        const operation = requireOffered(name, { operations, offered });
        const arrival = arrivalOf(metadata);
        const warnings = await checkLedger(metadata, arrival);
        const origin = { ...(await originOf(metadata, arrival)), controls: { signal: metadata.signal } };
        const reply = await runOperation(workspaces, origin, operation, input);
        const worktree = findCheckout(origin.cwd ?? ".")?.root ?? null;
        if (operation === "claim_next" || operation === "set_status")
          lastClaimedIn = Reflect.get(reply, "holder") === null ? null : worktree;
        return { ...reply, notices: [...warnings, ...reply.notices], worktree };
      } catch (error) {
        throw toVouchError(error);
      }
    },
    close: workspaces.close,
  };
}

/** Refuses a folder outside the project that the server was started in, if there is one. */
function requireInProject(project: Checkout | null, given: string): string {
  const folder = resolveFolder(given);
  if (!project || worktreeAt(project, folder)) return folder;
  const hint = `Name a worktree of ${project.root}, or leave cwd out.`;
  throw new VouchError("not_allowed", `${folder} is not in the project that this server was started for.`, hint);
}

/** A harness may leave a reference in its settings as it is, where the variable is not set. */
const withoutReferences = (env: Environment): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== `\${env:${name}}`));
