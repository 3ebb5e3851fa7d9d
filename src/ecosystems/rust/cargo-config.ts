// Reads the settings that Cargo takes from its configuration files.

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { RunPlace } from "../interface/run-support.ts";
import { tomlTable } from "../interface/watched-files.ts";

export interface CargoConfig {
  /** The folder from which its relative paths start. */
  base: string;
  table: unknown;
}

function configIn(folder: string): CargoConfig[] {
  const text = ["config", "config.toml"]
    .map((name) => unlessDiskFails(() => readFileSync(join(folder, name), "utf8")))
    .find((text) => text !== undefined);
  return text === undefined ? [] : [{ base: dirname(folder), table: tomlTable(text) }];
}

/** The files that apply where the check starts, the strongest first. */
export function configsAt({ cwd, env }: RunPlace): CargoConfig[] {
  const folders = [cwd];
  for (let folder = cwd; dirname(folder) !== folder; folder = dirname(folder)) folders.push(dirname(folder));
  const home = env.CARGO_HOME || join(env.HOME ?? homedir(), ".cargo");
  return [...folders.map((folder) => join(folder, ".cargo")), home].flatMap(configIn);
}

/** The project's own files, which apply if the command changes into their folder. */
export function configsWithin({ root, files }: RunPlace): CargoConfig[] {
  return files
    .filter((path) => /(^|\/)\.cargo\/config(\.toml)?$/.test(path))
    .flatMap((path) => configIn(join(root, dirname(path))));
}
