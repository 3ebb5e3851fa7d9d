// For an interface that runs a change's checks in one process, and holds a runner's token in another.

import { openProposal } from "../checkout/check/proposal.ts";
import { type Witnessing, witnessing } from "../checkout/check/witnessing.ts";
import { isRunnerHere } from "../checkout/witness/witness.ts";
import { VouchError } from "../core/errors/errors.ts";
import { openWorkspaces, type VouchOptions } from "./workspaces.ts";

export type { Witnessing };

/** It reads the change, and starts none of its code. */
export async function asWitness<Result>(
  options: VouchOptions,
  change: { ref: string; base: string },
  use: (witness: Witnessing) => Promise<Result>,
): Promise<Result> {
  const workspaces = openWorkspaces(options);
  try {
    const workspace = await workspaces.enter({ cwd: options.cwd, creates: "anywhere" });
    if (!(await isRunnerHere(workspace))) {
      const hint = "Make one with: vouch token create ci --role runner";
      throw new VouchError("not_allowed", "The ledger's token is not a runner's.", hint);
    }
    return await use(await witnessing(workspace, await openProposal(workspace, { ...change, no_run: true })));
  } finally {
    await workspaces.close();
  }
}
