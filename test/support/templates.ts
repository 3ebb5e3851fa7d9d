// Makes the folders of sandboxes by copying what git has made once.

import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";

const GIT_SETTINGS =
  '[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[protocol "file"]\nallow = always\n';

/** A folder's own folders, and its files with their bytes. */
const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => {
    const stats = statSync(join(folder, name));
    return { name, mode: stats.mode, bytes: stats.isFile() && readFileSync(join(folder, name)) };
  });

function addMissing(folder, contents) {
  for (const { name, mode, bytes } of contents.filter(({ name }) => !existsSync(join(folder, name)))) {
    if (bytes) writeFileSync(join(folder, name), bytes, { mode });
    else mkdirSync(join(folder, name));
  }
}

function firstHome() {
  const home = mkdtempSync(join(inject("scratch"), "template-"));
  writeFileSync(join(home, ".gitconfig"), GIT_SETTINGS);
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["init", "-q", "--template=", "shop"], { cwd: home, env });
  for (const folder of ["bin", "shop/.git/hooks", "shop/.git/info"]) mkdirSync(join(home, folder));
  return contentsOf(home);
}

let emptyHome = null;
const homes = [];

/**
 * A home folder with `node` and `vouch` in `bin`, and an empty repository in `shop`. Homes are made well before their
 * use, since Vouch asks git for the person's name at every call while git's settings are only seconds old.
 */
export function newHome(cli) {
  emptyHome ??= firstHome();
  while (homes.length < 40) {
    const home = mkdtempSync(join(inject("scratch"), "box-"));
    addMissing(home, emptyHome);
    symlinkSync(process.execPath, join(home, "bin", "node"));
    symlinkSync(cli, join(home, "bin", "vouch"));
    homes.push(home);
  }
  return homes.shift();
}

const committed = new Map();

/** Commits all files of a new sandbox. Git does that once for each `key`, and later sandboxes get a copy. */
export function commitAll(box, key) {
  if (committed.has(key)) return addMissing(box.path(".git"), committed.get(key));
  box.sh("git add -A && git -c maintenance.auto=false commit -q --allow-empty -m begin");
  committed.set(key, contentsOf(box.path(".git")));
}
