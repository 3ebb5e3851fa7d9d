import { realpathSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { textOf } from "../../core/decode.ts";
import { sha256 } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import type { SourceFiles } from "../../core/measurement.ts";
import { tryPath, tryRef } from "../../core/refs.ts";
import { unique } from "../../core/text.ts";
import { readBytes, unlessDiskFails } from "../files.ts";
import { askGit } from "../git.ts";
import type { Workspace } from "../workspace.ts";

/** Reads the `file:` references among these. Undefined where there is no checkout to read from. */
export async function sourceFiles(workspace: Workspace, refs: readonly string[]): Promise<SourceFiles | undefined> {
  if (!workspace.checkout) return undefined;
  const paths = refs.map(tryRef).flatMap((ref) => (ref?.type === "file" ? ref.path : []));
  const files: SourceFiles = [];
  for (const path of unique(paths)) {
    const real = await sourcePath(workspace, workspace.checkout.root, path);
    if (real === undefined) continue;
    const bytes = readBytes(real, LIMITS.assetBytes);
    files.push([path, { version: sha256(bytes), text: textOf(bytes), bytes: bytes.length }]);
  }
  return files;
}

/** Where the file really is, if it is source: not behind a link that leads out, in git's or Vouch's folder, or ignored. */
async function sourcePath({ checkout, env }: Workspace, root: string, path: string): Promise<string | undefined> {
  const real = unlessDiskFails(() => realpathSync.native(join(root, path)));
  const inside = real && tryPath(relative(root, real).split(sep).join("/"));
  if (!real || !inside || /(^|\/)\.(git|vouch)(\/|$)/i.test(inside) || !statSync(real).isFile()) return undefined;
  const isIgnored =
    checkout?.repository &&
    (await askGit(["check-ignore", "--quiet", "--", `./${inside}`], { cwd: root, env })) !== null;
  return isIgnored ? undefined : real;
}
