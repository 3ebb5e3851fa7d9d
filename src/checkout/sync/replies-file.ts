// Where a clone remembers GitHub's replies between syncs. They hold the text of issues and comments.

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import { sha256 } from "../../util/hash/hash.ts";

export const repliesFile = (folder: string, address: string): string =>
  join(folder, `github-${sha256(address).slice(0, 12)}.json`);

export function forgetReplies(folder: string): void {
  for (const name of unlessDiskFails(() => readdirSync(folder)) ?? [])
    if (/^github-\w+\.json$/.test(name)) rmSync(join(folder, name), { force: true });
}
