import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { HARNESSES, type HookedHarness } from "../../harnesses/index.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { identifyProcess, isGone, type ProcessIdentity, processStatus } from "../../system/process/process-status.ts";
import type { Checkout } from "../repository/repository.ts";
import { digest, modifiedAt, readRecordFile, recordsFolder, recordsIn, writeRecordFile } from "./record-files.ts";
import { SessionRecords } from "./session-records.ts";

// Tracks which sessions are still open. A harness that crashes sends no event, so its process is looked for in /proc.

export interface OpenSession {
  harness: string;
  session: string;
  worktree: string;
  process: ProcessIdentity | null;
}

const fileOf = (checkout: Checkout, harness: string, session: string) =>
  join(recordsFolder(checkout), `open-${digest(`${harness} ${session}`)}`);

/** Finds the process of the harness that started this hook, skipping any shells between them. */
function harnessProcess(harness: HookedHarness): ProcessIdentity | null {
  for (let pid = process.ppid, status = processStatus(pid); status; pid = status.parent, status = processStatus(pid)) {
    const argv = unlessDiskFails(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"))?.split("\0") ?? [];
    const [program = "", script = ""] = argv.filter((word) => !word.startsWith("-")).map((word) => basename(word));
    if (/^(ba|da|z|k|fi)?sh$/.test(program)) continue;
    const isHarness = (program === "node" ? script : program).startsWith(HARNESSES[harness].program);
    return isHarness ? identifyProcess(pid) : null;
  }
  return null;
}

export function markSessionOpen(checkout: Checkout, harness: HookedHarness, session: string): OpenSession {
  const open = { harness, session, worktree: checkout.root, process: harnessProcess(harness) };
  writeRecordFile(fileOf(checkout, harness, session), open);
  return open;
}

export function markSessionClosed(checkout: Checkout, harness: string, session: string): void {
  rmSync(fileOf(checkout, harness, session), { force: true });
}

/** Whether hooks have seen this session start and then end. */
export function hasEnded(checkout: Checkout, harness: string, session: string): boolean {
  const isKnown = SessionRecords.of(checkout, { name: harness, harness, session }).activeAt > 0;
  return isKnown && !existsSync(fileOf(checkout, harness, session));
}

/**
 * Lists the other sessions of this harness that ended without an event. After a `/clear`, that includes the cleared
 * one.
 */
export function silentlyEndedSessions(checkout: Checkout, own: OpenSession, isClear: boolean): string[] {
  const others = recordsIn(recordsFolder(checkout), "open-")
    .flatMap((path) => readRecordFile<OpenSession>(path) ?? [])
    .filter(({ harness, session }) => harness === own.harness && session !== own.session);
  const activeAt = ({ harness, session }: OpenSession) =>
    SessionRecords.of(checkout, { name: harness, harness, session }).activeAt ||
    modifiedAt(fileOf(checkout, harness, session));
  // Without a process to go by, a session that has just sent its end event is taken to be the cleared one.
  const lastActive = () =>
    SessionRecords.all(checkout)
      .filter(({ who }) => who?.session !== own.session)
      .sort((a, b) => b.activeAt - a.activeAt)[0];
  const hasReportedEnd = isClear && !own.process && lastActive()?.journal().at(-1)?.event === "end";
  const cleared = (hasReportedEnd ? [] : others)
    .filter(
      (other) => isClear && (own.process ? other.process?.pid === own.process.pid : other.worktree === own.worktree),
    )
    .sort((a, b) => activeAt(b) - activeAt(a))[0];
  return others
    .filter((other) => other === cleared || (other.process && isGone(other.process)))
    .map(({ session }) => session);
}
