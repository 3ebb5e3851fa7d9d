import { readFileSync } from "node:fs";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { RunEnvironment } from "../../core/verdict/run-evidence.ts";
import type { InstallRecord } from "../../ecosystems/interface/run-support.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import type { ProcessCommand } from "../../system/process/process.ts";
import { fingerprint, sha256 } from "../../util/hash/hash.ts";
import { someOf, unique } from "../../util/text/text.ts";
import type { Check } from "../project/project.ts";
import type { Repository } from "../repository/repository.ts";
import { rememberRecords, versionOfRecords } from "./installed-packages.ts";
import { linksToOtherSource, type SupportedRun } from "./run-support.ts";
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
): { environment: RunEnvironment; concerns: Concern[]; installRecords: InstallRecord[] } {
  // A stray script does not make a project one of its language, where the tests are known to be another's.
  const supports = all.filter(
    ({ hasManifest, runners }) =>
      hasManifest || reported.length === 0 || runners.some((name) => reported.includes(name)),
  );
  const variables = variablesOf({ place: { ...place, env: command.env }, supports }, check);
  const records = supports.flatMap(({ installRecords }) => installRecords?.({ ...place, folder }) ?? []);
  const settings =
    check.kind === "tests" ? supports.flatMap(({ narrowingSettings }) => narrowingSettings?.(place) ?? []) : [];
  if (rememberIn) rememberRecords(rememberIn, check.name, records);
  return {
    installRecords: records,
    environment: {
      toolchain: unique(toolchain),
      variables: variables.map(({ name, value }) => ({ name, value })),
      dependencies: versionOfRecords(records) ?? null,
    },
    concerns: [
      ...variables.flatMap(({ concern }) => concern ?? []),
      ...filesConcern(place.root, "edited", edited),
      ...filesConcern(place.root, "settings", settings),
      ...filesConcern(place.root, "links", linksToOtherSource({ place, supports }, folder)),
    ],
  };
}

const ABOUT_FILES = {
  edited: (paths: string) =>
    `it used installed packages that were edited after their installation: ${paths}. Install them again`,
  settings: (paths: string) =>
    `settings that are no part of the project can change which tests count: ${paths}. Take that out of them, or move it into the project`,
  links: (paths: string) =>
    `installed packages lead to another worktree's source, which may have run in place of this one's: ${paths}. Install the dependencies here`,
};

/** An approval holds for these files as they are now. */
function filesConcern(root: string, sort: keyof typeof ABOUT_FILES, paths: readonly string[]): Concern[] {
  const files = unique(paths)
    .sort()
    .map((file) => ({
      path: pathWithin(root, file) ?? file,
      version: unlessDiskFails(() => sha256(readFileSync(file))) ?? null,
    }));
  const message = ABOUT_FILES[sort](someOf(files.map(({ path }) => path)));
  return files.length > 0 ? [plainConcern("environment", fingerprint([sort, files]), message)] : [];
}
