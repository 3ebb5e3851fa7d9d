// What surrounds a run: the reporters and variables that it is given, the toolchain, and the installed packages.

import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { NESTED_RUN, type StartedRun } from "../../ecosystems/interface/run-support.ts";
import { addShim } from "../../ecosystems/interface/shim.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { packageFolder } from "../../system/files/package-folder.ts";
import { temporaryFolder } from "../../system/process/confinement.ts";
import { findReports } from "../test-reports/report-files.ts";
import { type RunnerEvents, reportedIn } from "../test-reports/runner-results.ts";
import type { SupportedRun } from "./run-support.ts";

export interface PreparedRun extends StartedRun {
  /** What the runners have reported, once the command has ended. */
  results(): Promise<RunnerEvents[]>;
  editedPackages(): Promise<string[]>;
  remove(): void;
}

/** Has each of the project's ecosystems set the run up. The user's own files are not touched. */
export async function prepareRun(
  { place, supports }: SupportedRun,
  traits: Pick<StartedRun, "readsTests" | "isCopy" | "watchLines">,
): Promise<PreparedRun> {
  const folder = realpathSync.native(mkdtempSync(join(temporaryFolder(), "vouch-run-")));
  const results = join(folder, "results");
  mkdirSync(results);
  // File times come from a coarser clock than `Date.now()`.
  const began = statSync(results).ctimeMs;
  // Whoever sets this for Vouch would switch the reporters off.
  const env: StartedRun["env"] = { ...place.env };
  delete env[NESTED_RUN];

  const run: PreparedRun = {
    ...place,
    ...traits,
    env,
    folder,
    installReporters(name) {
      cpSync(packageFolder(`src/ecosystems/${name}/reporters`), join(folder, name), { recursive: true });
      return join(folder, name);
    },
    shim: (program, script) =>
      addShim(env, {
        bin: join(folder, "bin", program),
        program,
        variables: { node: process.execPath, folder },
        script,
      }),
    written: (globs) =>
      findReports(place.root, globs)
        .map((path) => join(place.root, path))
        .filter((path) => (unlessDiskFails(() => statSync(path).mtimeMs) ?? 0) >= began),
    async results() {
      const collected = await Promise.all(supports.map(({ collect }) => collect?.(run) ?? []));
      return [...(unlessDiskFails(() => reportedIn(results)) ?? []), ...collected.flat()];
    },
    editedPackages: async () =>
      (await Promise.all(supports.map(({ editedPackages }) => editedPackages?.(run) ?? []))).flat(),
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  };
  try {
    for (const { prepare } of supports) await prepare?.(run);
    return run;
  } catch (error) {
    run.remove();
    throw error;
  }
}
