import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { GATES, type Layout, STEPS } from "../../doc-review/documents/layout.ts";
import { secretMask } from "../../system/environment/secrets.ts";
import { findUpwards } from "../../system/files/package-folder.ts";
import { loadProject } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";

const STATE = ".vouch/review";

/** In Commonplace's own repository, and in a project that has installed it. */
const COMMONPLACE_LIBRARIES = ["kb/instructions", "kb/commonplace/instructions"];

const commonplaceAt = (root: string) => COMMONPLACE_LIBRARIES.find((library) => existsSync(join(root, library, GATES)));

export function layoutOf({ cwd, checkout, env }: Pick<Workspace, "cwd" | "checkout" | "env">): Layout {
  const isTop = (folder: string) =>
    commonplaceAt(folder) || [PROJECT_FILE, GATES, STATE].some((sign) => existsSync(join(folder, sign)));
  const root = checkout?.root ?? findUpwards(cwd, isTop) ?? cwd;
  const { gates, steps = STEPS, state, built_in } = loadProject(root).review;
  const commonplace = commonplaceAt(root) ?? null;
  return {
    root,
    gitFolder: checkout?.repository?.commonDir,
    cwd,
    gates: posix.join(gates ?? (commonplace ? `${commonplace}/${GATES}` : GATES), ".").replace(/\/$/, ""),
    steps: posix.join(steps, ".").replace(/\/$/, ""),
    hasBuiltIn: built_in ?? !commonplace,
    state: posix.join(state ?? (commonplace ? "kb/reports/state/review" : STATE), ".").replace(/\/$/, ""),
    commonplace,
    secrets: secretMask(env, root),
  };
}
