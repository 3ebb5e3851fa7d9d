// What the releases have stored. These files were written by the releases themselves, and are never made again.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

export function fixture(format, name) {
  const bytes = readFileSync(new URL(`../fixtures/format-${format}/${name}`, import.meta.url));
  return name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
}

/** Gives a team that format's ledger, which has a row in every table. */
export async function putLedger({ box, sql }, format) {
  if (box.env.VOUCH_URL) {
    await sql("drop schema if exists vouch cascade");
    return sql(fixture(format, "postgres.sql.gz").toString());
  }
  box.sh("rm -rf .git/vouch");
  box.write(".git/vouch/ledger.db", fixture(format, "ledger.db.gz"));
}

/**
 * Replaces a team's repository with a clone in which the first release was used. Beside it are its export, an attestation
 * of T-1, the public key, and tokens that only this ledger knows. Of its 19 tasks:
 *
 * - T-1 is committed on main, and T-3, whose altered test was approved, on a branch.
 * - T-2 and T-4 were never committed, and their worktrees are gone. T-4 skips a test, and has made-up credentials.
 * - T-19 is under way, and has passed with `src/gift.js`.
 */
export function putFirstClone({ box }) {
  box.write("../clone.tar", fixture(1, "clone.tar.gz"));
  box.sh("find . -mindepth 1 -delete && tar -xf ../clone.tar -C .. --no-same-owner && git worktree prune");
}
