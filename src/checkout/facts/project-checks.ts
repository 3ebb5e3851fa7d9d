import { join } from "node:path";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { memoized } from "../repository/memo.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The checks that vouch.toml declares. TOML and hashing are imported only where the answer is not remembered. */
export async function projectFacts({ checkout }: Pick<Workspace, "checkout">): Promise<ProjectChecks | undefined> {
  if (!checkout) return undefined;
  const { root, repository } = checkout;
  const read = async () => {
    const [{ loadProject }, { declaredChecks }] = await Promise.all([
      import("../project/project.ts"),
      import("../project/declaration.ts"),
    ]);
    return { value: { declared: declaredChecks(loadProject(root)) }, files: [join(root, PROJECT_FILE)] };
  };
  return repository ? memoized(repository, "checks", root, read) : (await read()).value;
}
