// Decides where the scratch copy of a commit gets its dependencies: from the checkout, or by installing its own.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { join as joinWords } from "shlex";
import { anyPattern, ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Packages } from "../../ecosystems/interface/packages.ts";
import { textOrEmpty } from "../../system/files/files.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { someOf } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import { dependencyFolders } from "../content/installed-dependencies.ts";
import { textAt } from "../guard/compare/file-version.ts";
import type { CheckJob } from "../project/check-job.ts";
import { folderOnDisk } from "../project/detect-checks.ts";
import type { Execution } from "../runner/execute.ts";
import type { Proposal } from "./proposal.ts";

export type DependencyPlan =
  | { source: "checkout" }
  /** The check gets them by itself, so the checkout's stay out of the copy. */
  | { source: "check" }
  /** If `isOptional`, the checkout's will do where the installation fails. */
  | { source: "install"; command: string[]; isOptional: boolean }
  | { source: "none"; reason: string };

async function loadPackages(): Promise<(Packages & { folders: RegExp })[]> {
  const loading = ECOSYSTEMS.flatMap((ecosystem) => {
    const folders = new RegExp(`^${anyPattern((one) => (one === ecosystem ? one.dependencies?.folders : undefined))}$`);
    return ecosystem.dependencies?.loadPackages?.().then((packages) => ({ ...packages, folders })) ?? [];
  });
  return Promise.all(loading);
}

/** Names the files in which the change asks for other packages than its base does. */
async function changedBy({ change: { base, content } }: Proposal, { files }: Packages): Promise<string[]> {
  const names = new Set([...base.content.keys(), ...content.keys()].filter((path) => !path.includes("/")));
  const changed: string[] = [];
  for (const name of names) {
    const file = files.find((one) => one.name.test(name));
    if (!file || base.content.get(name)?.id === content.get(name)?.id) continue;
    const needsOf = async (side: FileTree) => {
      const text = (await textAt(side, name))?.text;
      // A lock file may be too large to read, and then any change counts.
      return fingerprint((text === undefined ? side.get(name)?.id : file.needs(text)) ?? null);
    };
    if ((await needsOf(base.content)) !== (await needsOf(content))) changed.push(name);
  }
  return changed;
}

export async function changedPackageFiles(proposal: Proposal): Promise<string[]> {
  return (await Promise.all((await loadPackages()).map((packages) => changedBy(proposal, packages)))).flat();
}

function needsIn(root: string, { files }: Packages): unknown[] {
  return readdirSync(root)
    .sort()
    .flatMap((name) => {
      const needs = files.find((file) => file.name.test(name))?.needs(textOrEmpty(join(root, name)));
      return needs === undefined ? [] : [[name, needs]];
    });
}

/** `root` is the copy, of the head or of the base. */
export async function planDependencies(proposal: Proposal, root: string, job: CheckJob): Promise<DependencyPlan> {
  const { repository, env } = proposal.change;
  const installed = await dependencyFolders(repository, env);
  for (const packages of await loadPackages()) {
    const changed = await changedBy(proposal, packages);
    const isInstalled = installed.some((folder) => packages.folders.test(folder));
    const needs = needsIn(root, packages);
    if (changed.length === 0 && needs.length === 0) continue;

    const isLikeCheckout = fingerprint(needs) === fingerprint(needsIn(repository.root, packages));
    const [copy, checkout] = [folderOnDisk(root, env), folderOnDisk(repository.root, env)];
    // The base may have gained packages since they were installed here.
    if (changed.length === 0 && isInstalled && isLikeCheckout && !packages.isLacking?.(copy, checkout)) continue;
    const command = packages.installer(copy, job.command.argv);
    if (command === "by-check") return { source: "check" };
    if (command)
      return { source: "install", command, isOptional: changed.length === 0 || (isLikeCheckout && isInstalled) };
    if (changed.length > 0 && !isLikeCheckout) {
      const reason = `it needs other packages than this checkout has (${someOf(changed)}), and Vouch cannot install them. Give checks.${job.check.name} a \`setup\`, or check it out and install them`;
      return { source: "none", reason };
    }
  }
  return { source: "checkout" };
}

export function notInstalled(attempt: Execution, command: readonly string[]): Execution {
  const reason = `its own dependencies could not be installed with \`${joinWords([...command])}\``;
  return { ...attempt, result: { ...attempt.result, reason } };
}
