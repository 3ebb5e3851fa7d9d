import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../util/hash/hash.ts";

/** Renames a file that a person has edited, so that their work is never overwritten. Returns its new path from `top`. */
export function putAside(top: string, path: string): string {
  const aside = path.replace(/\.\w+$/, `.edited-${sha256(readFileSync(join(top, path))).slice(0, 8)}$&`);
  renameSync(join(top, path), join(top, aside));
  return aside;
}

export const isPutAside = (path: string): boolean => /\.edited-[\da-f]{8}\.\w+$/.test(path);
