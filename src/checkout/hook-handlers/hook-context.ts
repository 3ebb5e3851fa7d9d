import type { DescribedCall, VouchCall } from "../../core/operation/side-effects.ts";
import type { HookedHarness } from "../../harnesses/index.ts";
import type { Checkout } from "../repository/repository.ts";
import type { SessionRecords } from "../sessions/session-records.ts";
import type { HarnessIdentity } from "../sessions/worktree-records.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What a handler knows of the agent whose event it handles, in one worktree. */
export interface HookContext extends Workspace {
  checkout: Checkout;
  records: SessionRecords;
  /** Who the harness says is calling. `caller` differs from this if the agent has been given a name. */
  identity: HarnessIdentity & { harness: HookedHarness };
  /** Says what a call of Vouch in this folder would write and start. */
  describe(call: VouchCall, cwd: string): Promise<DescribedCall>;
}

/**
 * The first context is for the folder that the harness reports. A second is for the worktree that the agent moved to.
 */
export type HookContexts = [HookContext, ...HookContext[]];
