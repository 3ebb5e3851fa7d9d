import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import { ecosystemOf } from "../../ecosystems/index.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { git } from "../../system/git/git.ts";
import { isTestPath } from "../project/test-paths.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { pathOf } from "../snapshot/snapshot.ts";
import { contentInGit, type FileTree } from "./content.ts";
import { ContentStore } from "./content-store.ts";
import { findIntegration, withUpstream } from "./upstream.ts";

/** Stores the content that a task starts from. */
export async function keepBaseline(scanned: CheckoutScan): Promise<Baseline> {
  const { repository, env, snapshot } = scanned;
  const [kept, integration, uncommitted] = await Promise.all([
    new ContentStore(repository, env).keep(snapshot),
    findIntegration({ cwd: repository.root, env }),
    uncommittedTests(scanned),
  ]);
  return { ...kept, integration, uncommitted_tests: uncommitted.slice(0, LIMITS.changedFilesNamed) };
}

/**
 * Lists the tests with uncommitted edits. The guard cannot see edits from before the start, so the baseline names them.
 */
async function uncommittedTests({ repository: { root }, env, snapshot }: CheckoutScan): Promise<string[]> {
  const status = (
    await git(["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"], { cwd: root, env })
  ).toString();
  const entries = status.split("\0").filter(Boolean);
  const source = new Set(
    entries.some((entry) => entry.startsWith("??")) ? snapshot.entries.map(pathOf).map(displayPath) : [],
  );
  const paths = entries
    .filter((entry) => !entry.startsWith("??") || source.has(entry.slice(3)))
    .map((entry) => entry.slice(3));
  const hasInlineTests = (path: string) =>
    ecosystemOf(path)?.files?.inlineTests?.test(unlessDiskFails(() => readFileSync(join(root, path), "utf8")) ?? "");
  return paths.filter((path) => isTestPath(path) || hasInlineTests(path));
}

/** Returns the task's starting content with what has been merged in since, or null if it is not on this machine. */
export async function startingContent(
  { repository, env }: Pick<CheckoutScan, "repository" | "env">,
  baseline: Baseline | null,
): Promise<FileTree | null> {
  if (!baseline) return null;
  const call = { cwd: repository.root, env };
  // A task that was started on another machine from a clean checkout has its tree in the project's own history.
  const start =
    (await new ContentStore(repository, env).filesOf(baseline)) ?? (await contentInGit(baseline.tree, call));
  return start && withUpstream(start, baseline, call);
}
