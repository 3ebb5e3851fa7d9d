// Says why a handoff's own content cannot be run here.

import { VouchError } from "../../core/errors/errors.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import type { RecheckSubject } from "../../ledger/recheck/recheck.ts";
import { someOf } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import type { ContentStore } from "../content/content-store.ts";
import { isGone } from "../content/kept-file.ts";

const inCheckout = (task: string) => `Recheck it in a checkout that has its change: vouch recheck ${task}`;

/** A check may do without credentials, but without any other file it is not run on the handoff's content. */
export async function requireBytes(task: string, inexact: readonly string[], kept: FileTree | null): Promise<void> {
  const gone: string[] = [];
  for (const path of inexact) if (!isCredentialFile(path) && (await isGone(kept?.get(path)))) gone.push(path);
  if (gone.length === 0) return;
  const message = `The content of ${task} lacks ${someOf(gone)}: erased, lost, or in history that this clone has not fetched.`;
  throw new VouchError("not_found", message, inCheckout(task));
}

export async function keptCommit(
  store: ContentStore,
  { task, code }: RecheckSubject,
  machine: string,
): Promise<string> {
  const hint = inCheckout(task);
  if (code?.omitted.length)
    throw new VouchError("not_found", `The content of ${task} was kept without ${someOf(code.omitted)}.`, hint);
  if (code && (await store.content(code.commit))) return code.commit;
  if (code?.machine === machine) {
    const message = `The content of ${task} was kept in ${code.worktree}, and this clone's store lacks it.`;
    throw new VouchError("not_found", message, "Recheck it there, or recover it from a backup: vouch tidy");
  }
  throw new VouchError(
    "not_found",
    code
      ? `The content of ${task} was kept on ${code.machine}, not here.`
      : `${task} was handed off with no checkout at hand.`,
    hint,
  );
}
