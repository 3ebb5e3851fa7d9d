import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import { ecosystemOf } from "../../ecosystems/index.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { askGit, git } from "../../system/git/git.ts";
import { ContentStore } from "../content/content-store.ts";
import { isTestPath } from "../project/test-paths.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { pathOf } from "../snapshot/snapshot.ts";
import { findIntegration } from "./integration.ts";

/** Stores the content that a task starts from. */
export async function keepBaseline(scanned: CheckoutScan): Promise<Baseline> {
  const { repository, env, snapshot } = scanned;
  const [kept, integration, uncommitted] = await Promise.all([
    new ContentStore(repository, env).keep(snapshot),
    findIntegration({ cwd: repository.root, env }),
    uncommittedTests(scanned),
  ]);
  const baseTree = await askGit(["rev-parse", `${integration?.base ?? "HEAD"}^{tree}`], { cwd: repository.root, env });
  return {
    ...kept,
    integration,
    is_base: baseTree === kept.tree,
    uncommitted_tests: uncommitted.slice(0, LIMITS.changedFilesNamed),
  };
}

/** Lists the tests with uncommitted edits, so that whoever starts the task hears of them at once. */
async function uncommittedTests({ repository: { root }, env, snapshot }: CheckoutScan): Promise<string[]> {
  const status = (
    await git(["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"], { cwd: root, env })
  ).toString("latin1");
  const entries = status.split("\0").filter(Boolean).map(displayPath);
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
