import { readFileSync } from "node:fs";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { RunEnvironment } from "../../core/verdict/run-evidence.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import type { ProcessCommand } from "../../system/process/process.ts";
import { fingerprint, sha256 } from "../../util/hash/hash.ts";
import { someOf, unique } from "../../util/text/text.ts";
import type { Check } from "../project/project.ts";
import type { Repository } from "../repository/repository.ts";
import { rememberRecords, versionOfRecords } from "./installed-packages.ts";
import type { SupportedRun } from "./run-support.ts";
import { variablesOf } from "./run-variables.ts";

interface Observed {
  /** The run's temporary folder, if Vouch started it. */
  folder?: string;
  /** The runners that reported for themselves. */
  reported?: string[] | undefined;
  toolchain?: string[];
  /** The files of installed packages that were changed by hand. */
  edited?: string[];
  /** The worktree whose status must follow these packages from now on. A scratch copy has none. */
  rememberIn: Repository | undefined;
}

/** What a receipt says of a run's environment, and what in it needs review. The job has the variables as the user set them. */
export function describeEnvironment(
  { place, supports: all }: SupportedRun,
  { check, command }: { check: Check; command: ProcessCommand },
  { folder, reported = [], toolchain = [], edited = [], rememberIn }: Observed,
): { environment: RunEnvironment; concerns: Concern[] } {
  // A stray script does not make a project one of its language, where the tests are known to be another's.
  const supports = all.filter(
    ({ hasManifest, runners }) =>
      hasManifest || reported.length === 0 || runners.some((name) => reported.includes(name)),
  );
  const variables = variablesOf({ place: { ...place, env: command.env }, supports }, check);
  const records = supports.flatMap(({ installRecords }) => installRecords?.({ ...place, folder }) ?? []);
  if (rememberIn) rememberRecords(rememberIn, check.name, records);
  return {
    environment: {
      toolchain: unique(toolchain),
      variables: variables.map(({ name, value }) => ({ name, value })),
      dependencies: versionOfRecords(records) ?? null,
    },
    concerns: [...variables.flatMap(({ concern }) => concern ?? []), ...editedPackagesConcern(place.root, edited)],
  };
}

/** An approval holds for these files as they are now. */
function editedPackagesConcern(root: string, edited: readonly string[]): Concern[] {
  const files = unique(edited)
    .sort()
    .map((file) => ({
      path: pathWithin(root, file) ?? file,
      version: unlessDiskFails(() => sha256(readFileSync(file))) ?? null,
    }));
  const message = `it used installed packages that were edited after their installation: ${someOf(files.map(({ path }) => path))}. Install them again`;
  return files.length > 0 ? [plainConcern("environment", fingerprint(["edited", files]), message)] : [];
}
