// Git gives a new worktree no ignored files, so its checks fail for lack of what is installed in the main checkout.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../system/environment/environment.ts";
import { someOf } from "../../util/text/text.ts";
import { dependencyFolders } from "../content/installed-dependencies.ts";
import { type Repository, repositoryAt } from "../repository/repository.ts";

/** Is undefined unless this worktree lacks dependencies that the main checkout has. */
export async function adviceToInstall({ root, commonDir }: Repository, env: Environment): Promise<string | undefined> {
  const main = repositoryAt(dirname(commonDir));
  if (main?.commonDir !== commonDir) return undefined;
  const lacking = (await dependencyFolders(main, env)).filter(
    (folder) => existsSync(dirname(join(root, folder))) && !existsSync(join(root, folder)),
  );
  if (lacking.length === 0) return undefined;
  return `This worktree has no ${someOf(lacking)}. Install the project's dependencies here, or link to those in ${main.root}.`;
}
