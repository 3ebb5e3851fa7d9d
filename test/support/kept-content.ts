import Sqlite from "better-sqlite3";
import { sandbox } from "./sandbox.ts";

export const STORE = ".git/vouch/content";

/** The bytes of every object in a clone's kept content, packed or not. */
export const keptBytes = (box) =>
  box.sh(`git --git-dir=${STORE} --no-replace-objects cat-file --batch-all-objects --batch`);

/** Starts a new task, makes a change, and hands it off after a run. */
export async function handOff(box, change) {
  const { id } = await box.json("add", "Change");
  await box.vouch("start", id);
  box.sh(change);
  await box.vouch("run");
  return box.json("done", "-m", "Did it");
}

/** A clone of `origin` with a home, and so a ledger, of its own. */
export function cloneOf(origin) {
  const box = sandbox({}, { git: false });
  box.sh(`git clone -q ${origin} .`);
  return box;
}

/** The diff that the kept content alone gives. */
export async function diffOf(box, task = "T-1") {
  forgetDiffs(box);
  const { items } = await box.json("diff", task, "--full");
  return Object.fromEntries(items.map(({ path, lines, reason }) => [path, reason ?? lines.slice(1).join("\n")]));
}

export const cleanRecheck = async (box, task = "T-1") => (await box.json("recheck", task, "--clean")).items[0];

/** Leaves the handoffs as format 1 stored them, so that `vouch diff` has only the kept content. */
export function forgetDiffs(box) {
  new Sqlite(box.path(".git/vouch/ledger.db")).exec("pragma secure_delete = on; delete from diffs").close();
}
