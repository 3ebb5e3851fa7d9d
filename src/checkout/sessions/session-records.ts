import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { JournalEntry } from "../../core/activity/activity.ts";
import { DAY } from "../../core/input/duration.ts";
import type { Caller } from "../../core/operation/caller.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { Checkout } from "../repository/repository.ts";
import {
  appendRecordFile,
  digest,
  ledgerStamp,
  modifiedAt,
  readRecordFile,
  recordsFolder,
  recordsIn,
  writeRecordFile,
} from "./record-files.ts";

export type AgentName = Pick<Caller, "name" | "harness" | "session">;

/** What the agent's last message reported, and what the agent could not yet be told. */
type Kept = "ending" | "untold";

const KEPT_FOR = 30 * DAY;

/** What this machine knows of one agent's session. */
export class SessionRecords {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  static of(checkout: Checkout, { name, harness, session }: AgentName): SessionRecords {
    return new SessionRecords(
      join(recordsFolder(checkout), `agent-${digest(JSON.stringify([name, harness, session]))}`),
    );
  }

  static all(checkout: Checkout): SessionRecords[] {
    return recordsIn(recordsFolder(checkout), "agent-").map((folder) => new SessionRecords(folder));
  }

  file(name: string): string {
    return join(this.folder, name);
  }

  /** The agent's identity. `via` is the harness whose hooks fired, which a named agent's identity does not show. */
  get who(): (AgentName & { via: string }) | undefined {
    return readRecordFile(this.file("who"));
  }

  noteIdentity({ name, harness, session }: AgentName, via: string): void {
    writeRecordFile(this.file("who"), { name, harness, session, via });
  }

  get activeAt(): number {
    return modifiedAt(this.file("journal"));
  }

  log(entry: JournalEntry): void {
    appendRecordFile(this.file("journal"), `${JSON.stringify(entry)}\n`);
  }

  /** Notes that the agent has been reminded of its change in this worktree, or that the change has its proof. */
  mark(event: "told" | "proven", { root }: Checkout): void {
    this.log({ at: Date.now(), event, place: digest(root) });
  }

  journal(): JournalEntry[] {
    const lines = unlessDiskFails(() => readFileSync(this.file("journal"), "utf8"))?.split("\n") ?? [];
    return lines.flatMap((line) => {
      try {
        const entry = JSON.parse(line);
        return typeof entry?.at === "number" ? [entry] : [];
      } catch {
        return [];
      }
    });
  }

  /** Whether the ledger may deny this session's calls, so that hooks must ask it. Its answer is never cached. */
  get isGoverned(): boolean {
    return existsSync(this.file("governed"));
  }

  set isGoverned(isGoverned: boolean) {
    if (isGoverned === this.isGoverned) return;
    if (isGoverned) writeAtomically(this.file("governed"), "");
    else rmSync(this.file("governed"), { force: true });
  }

  /** Whether the agent, or for a subagent its parent, held a task with a definition when last seen. */
  isConfined(subagent: string | null): boolean {
    return [subagent, null].some((holder) => existsSync(this.file(`confined-${digest(holder ?? "")}`)));
  }

  markConfined(subagent: string | null, isConfined: boolean): void {
    const file = this.file(`confined-${digest(subagent ?? "")}`);
    if (isConfined) writeRecordFile(file, {});
    else if (existsSync(file)) rmSync(file, { force: true });
  }

  /** Whether it is time to tell the ledger again that the session is open. A clock that was set back makes it due. */
  get isContactDue(): boolean {
    const { at = 0, next = 0 } = readRecordFile<{ at: number; next: number }>(this.file("contact")) ?? {};
    return Date.now() >= next || Date.now() < at;
  }

  noteContact(nextInMs: number): void {
    writeRecordFile(this.file("contact"), { at: Date.now(), next: Date.now() + nextInMs });
  }

  /** Whether every check that it must pass here has a command, as found since the ledger last changed. */
  hasNothingToLink(checkout: Checkout): boolean {
    const found = readRecordFile<{ worktree: string; stamp: string }>(this.file("unlinkable"));
    return found?.worktree === checkout.root && found.stamp === ledgerStamp(checkout);
  }

  noteNothingToLink({ root }: Checkout, stamp: string): void {
    writeRecordFile(this.file("unlinkable"), { worktree: root, stamp });
  }

  /** Keeps something from one event for a later one, which takes it. */
  keep(name: Kept, value: object): void {
    writeRecordFile(this.file(name), value);
  }

  take<T extends object>(name: Kept): T | undefined {
    const value = readRecordFile<T>(this.file(name));
    if (value) rmSync(this.file(name), { force: true });
    return value;
  }

  /** The worktree that the agent or one of its subagents is in. `moved` says that it began in another. */
  locationOf(subagent: string | null): { worktree: string; moved: boolean } | undefined {
    return readRecordFile(this.file(`place-${digest(subagent ?? "")}`));
  }

  moveTo(worktree: string, subagent: string | null): void {
    const last = this.locationOf(subagent);
    if (last?.worktree !== worktree)
      writeRecordFile(this.file(`place-${digest(subagent ?? "")}`), { worktree, moved: last !== undefined });
  }
}

export function forgetOldSessions(checkout: Checkout, now: number): void {
  const isOld = (at: number, keptFor: number) => now - at > keptFor;
  for (const agent of SessionRecords.all(checkout)) {
    if (isOld(Math.max(agent.activeAt, modifiedAt(agent.folder)), KEPT_FOR))
      rmSync(agent.folder, { recursive: true, force: true });
  }
  for (const [prefix, keptFor] of [
    ["ticket-", DAY],
    ["open-", KEPT_FOR],
    ["root-", KEPT_FOR],
  ] as const) {
    for (const path of recordsIn(recordsFolder(checkout), prefix))
      if (isOld(modifiedAt(path), keptFor)) rmSync(path, { force: true });
  }
}
