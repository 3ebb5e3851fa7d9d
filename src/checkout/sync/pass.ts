// One pass over a repository: it links what is chosen, makes the missing issues, and then merges each pair.

import { parseTaskId } from "../../core/input/refs.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import type { ResultOf } from "../../core/operation/operation.ts";
import { keyIn } from "../../core/sync/issue-text.ts";
import { describeWrite, hasNews, newReport, type SyncedTask, type SyncReport } from "../../core/sync/report.ts";
import type { Issue, Outcome, PlannedWrite, SyncRun, Write } from "../../core/sync/sync.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import type { Arrival } from "../../ledger/sync/link-issue.ts";
import type { HandedOut } from "../../ledger/sync/writes.ts";
import { unique } from "../../util/text/text.ts";
import { recordKeyOf, wordingDigest } from "../import/digest.ts";
import { type Sent, send } from "./send.ts";
import type { Head, Tracker } from "./tracker.ts";

export type Begun = ResultOf<LedgerOperations["begin_sync"]>;

export interface Surroundings {
  ledger: LedgerClient;
  tracker: Tracker;
  project: ProjectChecks | undefined;
  mask(text: string): string;
}

export type Passed = Pick<SyncReport, "items" | "compared" | "missing">;

/** How often one issue is read and merged in a run. Each round after the first follows a write. */
const ROUNDS = 10;

const WAITS = "GitHub has not confirmed it. Sync again in a minute.";

export class Pass {
  readonly #around: Surroundings;
  readonly #begun: Begun;
  readonly #run: SyncRun;
  /** The issues to merge, each with its copy from a list if it has one. */
  readonly #pairs = new Map<number, { head: Head | null; report: SyncedTask; reason?: Arrival["reason"] }>();
  /** The tasks that have no issue yet. */
  readonly #outgoing: Map<string, Begun["outgoing"][number]>;
  readonly #gone: number[] = [];
  readonly #unmade: SyncedTask[] = [];
  readonly #notPulled = new Set<SyncedTask>();

  constructor(around: Surroundings, begun: Begun) {
    [this.#around, this.#begun, this.#run] = [around, begun, begun.run];
    this.#outgoing = new Map(begun.outgoing.map((one) => [one.task, one]));
  }

  async run(): Promise<Passed> {
    const { tracker, ledger } = this.#around;
    const { linked, issues, labels, all, unanswered_since } = this.#begun;
    const open = new Map((await tracker.openIssues()).map((head) => [head.number, head]));
    const gone = this.#gone;
    const named: Head[] = [];
    for (const number of unique([...linked, ...issues])) {
      const head = open.get(number) ?? (await tracker.head(number, false));
      if (!head) gone.push(number);
      else if (issues.includes(number)) named.push(head);
      else this.#pairs.set(number, { head, report: newReport(null, number) });
    }
    const { items: orphans } = await ledger.call("record_missing_issues", { run: this.#run, missing: gone });

    const isChosen = (head: Head) => all || head.labels.some((label) => labels.includes(label.toLowerCase()));
    for (const head of named) await this.#link(head, "named");
    for (const head of open.values())
      if (isChosen(head)) await this.#link(head, "matching");
      else if (this.#outgoing.size > 0 && keyIn(head.body, "task")) await this.#link(head, "marked");
    if (unanswered_since !== null) await this.#findSent();
    for (const task of [...this.#outgoing.keys()]) await this.#makeIssue(task);
    for (const number of [...this.#pairs.keys()].sort((a, b) => a - b)) await this.#merge(number);
    // A link that a cycle kept out may fit, now that the other issues have dropped theirs.
    for (const [number, { report }] of this.#pairs)
      if (!this.#run.is_dry && this.#notPulled.has(report)) await this.#merge(number);

    const reports = [...this.#pairs.values()].map(({ report }) => report);
    return {
      items: [...reports.sort((a, b) => (a.issue ?? 0) - (b.issue ?? 0)), ...this.#unmade].filter(hasNews),
      compared: reports.length,
      missing: gone.map((issue) => ({ issue, task: orphans.find((one) => one.issue === issue)?.task ?? null })),
    };
  }

  #about(head: Head, reason: Arrival["reason"] | undefined) {
    const outline = { key: recordKeyOf(head.created_at, `#${head.number}`), title_digest: wordingDigest(head.title) };
    const outgoing = keyIn(head.body, "task") ? this.#begun.outgoing.map(({ task }) => parseTaskId(task)) : [];
    const missing = this.#run.is_dry ? this.#gone : undefined;
    return { run: this.#run, outline, missing, arrival: reason && { reason, outgoing } };
  }

  async #link(head: Head, reason: Arrival["reason"]): Promise<void> {
    const { tracker, ledger, project } = this.#around;
    const { number } = head;
    if (this.#pairs.has(number) || this.#begun.left_alone.includes(number)) return;
    const input = { ...this.#about(head, reason), issue: await tracker.bare(head), step: "link" } as const;
    const { task, linked } = await ledger.call("merge_issue", input, { measured: project });
    if (task === null) return;
    const isUnfiled = this.#run.is_dry && linked !== "known_task";
    const report = { ...newReport(isUnfiled ? null : task, number), linked, title: head.title };
    this.#pairs.set(number, { head, report, ...(this.#run.is_dry && { reason }) });
    if (!isUnfiled) this.#outgoing.delete(task);
  }

  /** Looks for the issues that were asked for without a reply. */
  async #findSent(): Promise<void> {
    const { tracker } = this.#around;
    for (const head of await tracker.issuesSince(this.#begun.unanswered_since ?? Date.now()))
      if (this.#outgoing.size > 0 && (keyIn(head.body, "task") || head.author === tracker.account))
        await this.#link(head, "marked");
  }

  async #makeIssue(task: string): Promise<void> {
    const report = newReport(task, null);
    for (let round = 0; round < ROUNDS && this.#outgoing.has(task); round++) {
      const { later, ...out } = await this.#around.ledger.call("plan_issue", { run: this.#run, task });
      const [sent] = await this.#carryOut(report, out);
      if (this.#run.is_dry && report.pushed.length > 0) this.#preview(report, later);
      if (sent?.result === "done" && sent.made !== undefined) {
        this.#outgoing.delete(task);
        this.#pairs.set(sent.made, { head: null, report: { ...report, issue: sent.made, linked: "new_issue" } });
      } else if (sent?.result === "lost") await this.#findSent();
      else if (!sent) break;
    }
    if (this.#outgoing.has(task)) this.#unmade.push(report);
  }

  /**
   * Another ledger may have sent the same task since the issues were listed. Both then keep the issue with the lower
   * number, and the one that made the other closes it. Returns whether this one has given way.
   */
  async #givesWay(report: SyncedTask, made: number, at: number): Promise<boolean> {
    const { tracker } = this.#around;
    for (const head of await tracker.madeJustBefore(made, at))
      if (keyIn(head.body, "task")) await this.#link(head, "marked");
    const kept = [...this.#pairs.values()].find((pair) => pair.report.task === report.task)?.report;
    if (!kept) return false;
    const { result } = await send(tracker, made, { kind: "state", state: "not_planned" });
    const what = `duplicate #${made}`;
    if (result === "done") kept.pushed.push({ what: `${what} closed`, text: null });
    else this.#unmade.push({ ...report, left: [{ what, message: "Close it on GitHub.", is_waiting: false }] });
    return true;
  }

  #preview(report: SyncedTask, later: Write[]): void {
    const { parent = null, after = [] } = this.#outgoing.get(report.task ?? "") ?? {};
    const links = [...(parent ? [`parent ${parent}`] : []), ...after.map((other) => `dependency on ${other}`)];
    report.linked = "new_issue";
    report.pushed.push(...later.map(describeWrite), ...links.map((what) => ({ what, text: null })));
  }

  /** A copy from a list may be stale, so it only tells whether the issue is worth reading. */
  async #merge(number: number): Promise<void> {
    const { tracker, ledger, project } = this.#around;
    const pair = this.#pairs.get(number);
    if (!pair) return;
    const { report, reason } = pair;
    let listed = report.linked || this.#notPulled.has(report) ? null : pair.head;
    let needsHistory = false;
    for (let round = 0; round < ROUNDS; round++, listed = null) {
      const head = listed ?? (await tracker.head(number, true));
      const issue = head && (await tracker.whole(head, !listed));
      if (!head || !issue) break;
      if (needsHistory) issue.history = await tracker.history(number);
      const input = { ...this.#about(head, reason), issue };
      const merged = await ledger.call(
        "merge_issue",
        { ...input, step: listed ? "compare" : "merge" },
        { measured: project },
      );
      needsHistory = merged.needs_history ?? false;
      if (needsHistory || (merged.needs_fresh && listed)) continue;
      if (merged.needs_fresh) {
        await tracker.api.pause(100 * round);
        continue;
      }
      if (!reason) report.task = merged.task ?? report.task;
      report.pulled.push(...merged.pulled);
      report.conflicts = merged.conflicts;
      const sent = await this.#carryOut(report, merged, issue);
      report.left.push(...merged.not_pulled.map(({ what, why }) => ({ what, message: why, is_waiting: false })));
      if (merged.not_pulled.length > 0) this.#notPulled.add(report);
      if (sent.length === 0) return;
    }
    report.left.push({ what: "the issue", message: WAITS, is_waiting: true });
  }

  /** Stops at a write that makes the rest doubtful, since the issue must then be read again. */
  async #carryOut(report: SyncedTask, { writes, unsent }: HandedOut, read?: Issue): Promise<Sent[]> {
    const { tracker, ledger, mask } = this.#around;
    const record = (done: PlannedWrite[], outcome: Outcome) =>
      ledger.call("record_write", {
        run: this.#run,
        task: report.task ?? "",
        writes: done.map(({ id }) => id),
        outcome,
      });
    report.left = unsent.map(({ write, why, is_waiting }) => ({
      what: describeWrite(write).what,
      message: why,
      is_waiting,
    }));
    const results: Sent[] = [];
    for (const [index, write] of writes.entries()) {
      // The ledger masks what it is given, but it may hold a text from before its secret was known as one.
      const described = describeWrite(write);
      const holdsSecret = [described.what, described.text ?? ""].some((text) => mask(text) !== text);
      if (this.#run.is_dry) {
        if (holdsSecret) report.left.push({ what: described.what, message: SECRET, is_waiting: false });
        else report.pushed.push(described);
        continue;
      }
      const giveUpRest = () => record(writes.slice(index), { result: "unsent" });
      const isAsRead = await (!read ||
        tracker.isAsRead(read, write).catch(async (error: unknown) => {
          await giveUpRest();
          throw error;
        }));
      if (!isAsRead) {
        await giveUpRest();
        return [...results, { result: "unsent" }];
      }
      const sent: Sent = holdsSecret
        ? { result: "refused", why: SECRET }
        : await send(tracker, report.issue ?? 0, write);
      const isMade = write.kind === "create" && sent.result === "done";
      if (isMade && sent.made !== undefined && (await this.#givesWay(report, sent.made, sent.updated_at ?? 0))) {
        await giveUpRest();
        return [];
      }
      results.push(sent);
      if (sent.result === "limited" || sent.result === "lost") {
        await record(writes.slice(sent.result === "lost" ? index + 1 : index), { result: "unsent" });
        if (sent.result === "limited") await tracker.api.waitOut(sent.wait);
        break;
      }
      await record([write], sent);
      if (sent.result === "done") report.pushed.push(described);
    }
    return results;
  }
}

const SECRET = "It holds a secret. Take that out, and sync again.";
