import { join } from "node:path";
import type { Repository } from "../checkout/repository/repository.ts";

export const BRANCH_PREFIX = "vouch/";

export const taskBranch = (task: string): string => `${BRANCH_PREFIX}${task}`;

/** Worktrees are not kept under `.git`, since harnesses keep their agents out of it. */
export const worktreesFolder = ({ root }: Repository): string => join(root, ".vouch", "worktrees");
