// Finds the files of the store that git cannot read, and saves from them what can be saved.

import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { tryGit } from "../../system/git/git.ts";
import type { StoreFolder } from "./store-folder.ts";

export const isRepository = async (folder: StoreFolder): Promise<boolean> =>
  (await tryGit(folder.args("for-each-ref", "refs/heads"), folder.call)) !== null;

function isSoundLoose(file: string, id: string): boolean {
  const stored = readFileSync(file);
  try {
    return createHash("sha1").update(inflateSync(stored)).digest("hex") === id;
  } catch {
    return false;
  }
}

/** Picks the damaged ones among these files of `objects/`. A pack stands for its index too. */
export async function damagedAmong(folder: StoreFolder, files: readonly string[]): Promise<string[]> {
  const damaged: string[] = [];
  for (const name of files) {
    const [file, id] = [join(folder.path, name), /^objects\/(\w\w)\/(\w{38})$/.exec(name)?.slice(1).join("")];
    const isSound = /\/pack-\w+\.pack$/.test(name)
      ? await tryGit(folder.args("verify-pack", file), folder.call)
      : id === undefined || isSoundLoose(file, id);
    if (!isSound) damaged.push(name);
  }
  return damaged;
}

/** Removes damaged files, once the objects that can still be read are out of them. The caller holds the lock. */
export async function salvage(folder: StoreFolder, damaged: readonly string[]): Promise<void> {
  for (const file of damaged.map((name) => join(folder.path, name))) {
    if (file.endsWith(".pack")) {
      // Without its index git ignores the pack, and so does not take its objects for ones that it has.
      for (const end of [".idx", ".rev", ".bitmap"]) rmSync(file.replace(/\.pack$/, end), { force: true });
      const unpacking = folder.git(["unpack-objects", "-q", "-r"], { input: [readFileSync(file)] });
      await unpacking.catch((error) => (error?.code === "git_failed" ? null : Promise.reject(error)));
    }
    rmSync(file, { force: true });
  }
}
