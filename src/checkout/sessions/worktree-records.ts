import { statSync } from "node:fs";
import { join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { Checkout } from "../repository/repository.ts";
import { appendRecordFile, digest, readRecordFile, recordsFolder, writeRecordFile } from "./record-files.ts";

/** Who a harness said was calling. */
export interface HarnessIdentity {
  harness: string;
  session: string | null;
  subagent: string | null;
}

const fileOf = (checkout: Checkout, kind: string) => join(recordsFolder(checkout), `${kind}-${digest(checkout.root)}`);

/**
 * A hook fires just before each command, so the last one in a worktree can identify a caller that the environment
 * cannot.
 */
export function lastHookIdentity(checkout: Checkout): HarnessIdentity | undefined {
  return readRecordFile(fileOf(checkout, "seat"));
}

export function noteHookIdentity(checkout: Checkout, { harness, session, subagent }: HarnessIdentity): void {
  writeRecordFile(fileOf(checkout, "seat"), { harness, session, subagent });
}

/** The count is the file's length, so parallel hooks can raise it without losing an increment. */
export function countChange(checkout: Checkout): void {
  appendRecordFile(fileOf(checkout, "changes"), ".");
}

/** A version that changes with every tool call that may have changed the worktree. */
export function changesIn(checkout: Checkout): string {
  return String(unlessDiskFails(() => statSync(fileOf(checkout, "changes"), { throwIfNoEntry: false }))?.size ?? 0);
}

/** Finds the person's session from the parent that a subagent names, and records it for that subagent's own. */
export function withRootSession<Identity extends HarnessIdentity>(checkout: Checkout, identity: Identity): Identity {
  if (identity.subagent === null) return identity;
  const rootFile = (agent: string | null) =>
    join(recordsFolder(checkout), `root-${digest(`${identity.harness} ${agent}`)}`);
  const { session } = readRecordFile<Pick<Identity, "session">>(rootFile(identity.session)) ?? identity;
  unlessDiskFails(() => writeRecordFile(rootFile(identity.subagent), { session }));
  return { ...identity, session };
}
