// Cargo tells fresh from stale by paths within the workspace and by times, so checkouts that share its output run each other's binaries.

import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import type { StartedRun } from "../interface/run-support.ts";
import { valueAtDottedPath } from "../interface/watched-files.ts";
import type { CargoConfig } from "./cargo-config.ts";

const FOLDERS = [
  { variables: ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"], key: "build.target-dir", usual: "target" },
  { variables: ["CARGO_BUILD_BUILD_DIR"], key: "build.build-dir", usual: undefined },
] as const;

/** Gives the run a part of its own in each build folder that lies outside its checkout. */
export function separateBuildFolders(run: StartedRun, configs: readonly CargoConfig[]): void {
  for (const { variables, key, usual } of FOLDERS) {
    const [chosen] = [
      ...variables.map((name) => ({ base: run.cwd, path: run.env[name] })),
      ...configs.map(({ base, table }) => ({ base, path: valueAtDottedPath(table, key) })),
      { base: run.cwd, path: usual },
    ].flatMap(({ base, path }) => (typeof path === "string" && path !== "" ? { base, path } : []));
    if (!chosen || chosen.path.includes("{workspace-")) continue;
    const folder = chosen.path.startsWith("{") ? chosen.path : resolve(chosen.base, chosen.path);
    const real = unlessDiskFails(() => realpathSync.native(folder)) ?? folder;
    if (!folder.startsWith("{") && pathWithin(run.root, real) !== undefined) continue;
    run.env[variables[0]] = run.isCopy
      ? join(run.folder, key)
      : join(folder, `vouch-${fingerprint(run.root).slice(0, 12)}`);
  }
}
