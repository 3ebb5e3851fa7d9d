import { readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { tryPath } from "../../core/input/refs.ts";
import type { SourceFile, SourceFiles } from "../../core/operation/source-files.ts";
import { mayHoldCredentials } from "../../core/secrets/credential-files.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import { askGit } from "../../system/git/git.ts";
import { sha256 } from "../../util/hash/hash.ts";
import type { Checkout } from "../repository/repository.ts";

export async function sourceFiles(
  checkout: Checkout,
  env: Environment,
  paths: readonly string[],
): Promise<SourceFiles> {
  const files: SourceFiles = [];
  for (const path of paths) files.push([path, await sourceFile(checkout, env, path)]);
  return files;
}

/** The path from the top of the checkout of a file that is really inside it, and not in git's or Vouch's own folder. */
export function pathInside({ root }: Pick<Checkout, "root">, real: string): string | undefined {
  const inside = tryPath(pathWithin(root, real) ?? "");
  return inside === undefined || /(^|\/)\.(git|vouch)(\/|$)/i.test(inside) ? undefined : inside;
}

/** A file of credentials, or one that git ignores, is never read as a source, which keeps it out of the ledger. */
async function sourceFile(checkout: Checkout, env: Environment, path: string): Promise<SourceFile | null> {
  const real = unlessDiskFails(() => realpathSync.native(join(checkout.root, path)));
  const inside = real && pathInside(checkout, real);
  const stats = real === undefined ? undefined : statSync(real);
  if (!real || !inside || mayHoldCredentials(inside) || !stats?.isFile() || stats.size > LIMITS.assetBytes) return null;
  if (
    checkout.repository &&
    (await askGit(["check-ignore", "--quiet", "--", `./${inside}`], { cwd: checkout.root, env })) !== null
  )
    return null;
  const bytes = unlessDiskFails(() => readFileSync(real));
  return bytes
    ? { version: sha256(bytes), text: textOf(bytes), bytes: bytes.length, modified_at: Math.floor(stats.mtimeMs) }
    : null;
}
