// Finds the packages that a project has installed, the way that Node resolves them.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import { jsonTable } from "../interface/watched-files.ts";

/** What npm, pnpm, Yarn and Yarn 1 write into `node_modules` once they have installed. */
export const INSTALL_RECORDS = [".package-lock.json", ".pnpm/lock.yaml", ".yarn-state.yml", ".yarn-integrity"];

export interface Dependency {
  name: string;
  /** The folder of the package that depends on it. */
  of: string;
}

export function dependenciesOf(folder: string, ...moreKeys: string[]): Dependency[] {
  const manifest = jsonTable(textOrEmpty(join(folder, "package.json")));
  return ["dependencies", "optionalDependencies", "peerDependencies", ...moreKeys]
    .flatMap((key) => Object.keys(manifest[key] ?? {}))
    .map((name) => ({ name, of: folder }));
}

function folderOf({ name, of }: Dependency): string | undefined {
  const path = join(of, "node_modules", name);
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(of) === of ? undefined : folderOf({ name, of: dirname(of) });
}

/** The folders of these packages and of all that they need, the nearest first. A workspace's own are left out. */
export function* installedFor(wanted: readonly Dependency[]): Generator<string> {
  const [queue, seen] = [[...wanted], new Set<string>()];
  for (const dependency of queue) {
    const folder = folderOf(dependency);
    if (!folder?.includes("node_modules") || seen.has(folder)) continue;
    seen.add(folder);
    yield folder;
    queue.push(...dependenciesOf(folder));
  }
}
