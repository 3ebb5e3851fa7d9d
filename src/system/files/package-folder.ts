import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The nearest of `start` and the folders above it for which `isIt` holds. */
export function findUpwards(start: string, isIt: (folder: string) => unknown): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (isIt(folder)) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** A folder that comes with Vouch. This module lies at another depth in the source, the library and the executable. */
export function packageFolder(path: string): string {
  const self = import.meta.url.startsWith("file:") ? fileURLToPath(import.meta.url) : import.meta.url;
  return join(findUpwards(dirname(self), (folder) => existsSync(join(folder, path))) ?? "", path);
}
