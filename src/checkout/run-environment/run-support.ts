import { basename } from "node:path";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Ecosystem } from "../../ecosystems/interface/interface.ts";
import type { RunPlace, RunSupport } from "../../ecosystems/interface/run-support.ts";
import type { ProcessCommand } from "../../system/process/process.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { pathOf } from "../snapshot/snapshot.ts";

/** A run, with the support of each ecosystem that its project has files of. */
export interface SupportedRun {
  place: RunPlace;
  supports: RunSupport[];
}

export async function supportFor(
  { argv, cwd, env }: ProcessCommand,
  { repository, snapshot }: CheckoutScan,
): Promise<SupportedRun> {
  const files = snapshot.entries.map((entry) => displayPath(pathOf(entry)));
  const names = new Set(files.map((path) => basename(path)));
  const isUsed = ({ files: own }: Ecosystem) =>
    own?.manifests?.some((name) => names.has(name)) || files.some((path) => own?.source?.test(path));
  const supports = await Promise.all(
    ECOSYSTEMS.flatMap((ecosystem) =>
      ecosystem.loadRunSupport && isUsed(ecosystem) ? ecosystem.loadRunSupport() : [],
    ),
  );
  return { place: { root: repository.root, cwd, argv, env, files }, supports };
}
