import { basename } from "node:path";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { RunPlace, RunSupport } from "../../ecosystems/interface/run-support.ts";
import type { ProcessCommand } from "../../system/process/process.ts";
import { otherWorktrees } from "../repository/worktrees.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { pathOf } from "../snapshot/snapshot.ts";

interface Support extends RunSupport {
  /** False where the project merely has some files in its language, such as a script. */
  hasManifest: boolean;
  runners: string[];
}

/** A run, with the support of each ecosystem that its project has files of. */
export interface SupportedRun {
  place: RunPlace;
  supports: Support[];
}

export async function supportFor(
  { argv, cwd, env }: ProcessCommand,
  { repository, snapshot }: CheckoutScan,
): Promise<SupportedRun> {
  const files = snapshot.entries.map((entry) => displayPath(pathOf(entry)));
  const names = new Set(files.map((path) => basename(path)));
  const supports = await Promise.all(
    ECOSYSTEMS.flatMap(({ files: own, runners = [], loadRunSupport }) => {
      const hasManifest = own?.manifests?.some((name) => names.has(name)) ?? false;
      if (!loadRunSupport || !(hasManifest || files.some((path) => own?.source?.test(path)))) return [];
      return loadRunSupport().then((support) => ({
        ...support,
        hasManifest,
        runners: runners.map(({ name }) => name),
      }));
    }),
  );
  return {
    place: { root: repository.root, cwd, argv, env, files, otherWorktrees: otherWorktrees(repository) },
    supports,
  };
}

/** `folder` is undefined for a run that a harness made. */
export function linksToOtherSource({ place, supports }: SupportedRun, folder?: string): string[] {
  if (place.otherWorktrees.length === 0) return [];
  return supports.flatMap((support) => support.linksToOtherSource?.({ ...place, folder }) ?? []);
}
