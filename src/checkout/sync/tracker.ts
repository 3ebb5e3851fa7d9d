// Reads a repository's issues, in the shape that the ledger takes.

import { VouchError } from "../../core/errors/errors.ts";
import { DAY, HOUR } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { hasMarker } from "../../core/sync/issue-text.ts";
import type { Issue, Write } from "../../core/sync/sync.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { clip } from "../../util/text/text.ts";
import { type Address, formatAddress } from "./address.ts";
import type { Api } from "./api.ts";

type User = { login: string } | null | undefined;

interface RawComment {
  id: number;
  body?: string | null;
  user: User;
  created_at: string;
  updated_at: string;
}

export interface RawIssue extends RawComment {
  number: number;
  html_url: string;
  repository_url: string;
  title: string;
  state: string;
  state_reason?: string | null;
  closed_by?: User;
  author_association?: string;
  labels: (string | { name?: string })[];
  assignees?: { login: string }[] | null;
  comments: number;
  pull_request?: object;
  parent_issue_url?: string | null;
  sub_issues_summary?: object;
  issue_dependencies_summary?: { total_blocked_by: number };
}

interface RawEvent {
  event: string;
  created_at: string;
  state_reason?: string | null;
  label?: { name: string };
  assignee?: User;
  rename?: { to: string };
}

const closedAs = (reason: string | null | undefined) =>
  reason === "not_planned" || reason === "duplicate" ? "not_planned" : "completed";

/** An issue as a list has it. */
export interface Head extends Omit<Issue, "comments" | "after" | "has_say"> {
  id: number;
  comment_count: number;
  /** Null where the host does not say. */
  blocker_count: number | null;
  tells_sub_issues: boolean;
}

/** Anyone can write text on GitHub that the ledger's databases would not store. */
const storable = (text: string | null | undefined) => (text ?? "").replaceAll("\0", "").toWellFormed();

/** Unlike canonical JSON, this takes any text. */
const stampOf = (value: unknown) => sha256(JSON.stringify(value));

export const labelsOf = (labels: RawIssue["labels"]): string[] =>
  labels.flatMap(
    (label) => clip(storable(typeof label === "string" ? label : label.name).trim(), LIMITS.nameLength) || [],
  );

/** A workflow's token has no account of its own. */
const WORKFLOWS = "github-actions[bot]";

/** How many unused numbers in a row mean that no issue follows. Discussions share the numbers, and answer as unused ones do. */
const UNUSED_NUMBERS = 5;

/** How many numbers before a new issue's are searched for its twin. */
const TWIN_DISTANCE = 30;

/** The field of an issue that a write replaces whole. */
const REPLACED: Partial<Record<Write["kind"], "title" | "body" | "state" | "assignees" | "parent">> = {
  title: "title",
  text: "body",
  state: "state",
  assignee: "assignees",
  parent: "parent",
};

export class Tracker {
  readonly api: Api;
  readonly path: string;
  readonly address: string;
  readonly repository: string;
  readonly account: string;
  /** The features that the host turned out to lack. */
  readonly lacks = new Set<"sub-issues" | "dependencies">();
  readonly #mask: (text: string) => string;
  readonly #ids = new Map<number, number>();
  /** The numbers of the open issues at the start of this run, and of those that it made. */
  readonly #met = new Set<number>();
  readonly #say = new Map<string, boolean>();
  readonly #features = new Map<string, boolean>();
  #stamps = { issues: "", comments: "" };

  private constructor(api: Api, address: Address, id: number, account: string, mask: (text: string) => string) {
    [this.api, this.account, this.#mask] = [api, account, mask];
    this.path = `/repos/${address.owner}/${address.repo}`;
    this.address = formatAddress(address);
    this.repository = `${address.host}/${id}`;
  }

  static async open(api: Api, given: Address, mask: (text: string) => string): Promise<Tracker> {
    const path = `/repos/${given.owner}/${given.repo}`;
    const shape = ({ id, full_name, has_issues }: { id: number; full_name: string; has_issues: boolean }) => ({
      id,
      full_name,
      has_issues,
    });
    let found = await api.one(path, { shape });
    // A repository that was renamed says where it is now.
    const moved = found ? undefined : (await api.get(path)).headers.location;
    if (moved) found = await api.one(api.within(moved), { shape });
    if (!found?.has_issues) {
      const message = `${formatAddress(given)} ${found ? "has issues turned off" : "does not exist, or the token may not read it"}.`;
      throw new VouchError("not_found", message, "Name another with --repo [HOST/]OWNER/NAME.");
    }
    const account = await unlessForbidden(api.one("/user", { shape: ({ login }: { login: string }) => login }));
    const [owner = "", repo = ""] = found.full_name.split("/");
    return new Tracker(api, { ...given, owner, repo }, found.id, account ?? "", mask);
  }

  /** Secrets are masked before a text is cut or remembered. */
  #text(text: string | null | undefined, limit: number): string {
    return clip(this.#mask(storable(text)), limit).trim();
  }

  #authored({ id, user, body, created_at }: RawComment) {
    const text = this.#text(body, LIMITS.textLength);
    return { id, author: user?.login ?? "ghost", body: text, created_at: Date.parse(created_at) };
  }

  #numberIn(url: string): number {
    const [, path = "", number] = /(\/repos\/[^/]+\/[^/]+)\/issues\/(\d+)$/.exec(url) ?? [];
    return path.toLowerCase() === this.path.toLowerCase() ? Number(number) : -1;
  }

  readonly #heads = (raws: RawIssue[]): Head[] =>
    raws
      .filter(({ pull_request }) => !pull_request)
      .map((raw) => ({
        ...this.#authored(raw),
        number: raw.number,
        url: raw.html_url,
        title: this.#text(raw.title, LIMITS.titleLength),
        state: raw.state === "open" ? "open" : closedAs(raw.state_reason),
        is_by_outsider:
          !["OWNER", "MEMBER", "COLLABORATOR"].includes(raw.author_association ?? "") &&
          raw.user?.login !== this.account,
        closed_by: raw.closed_by?.login ?? null,
        updated_at: Date.parse(raw.updated_at),
        labels: labelsOf(raw.labels),
        assignees: (raw.assignees ?? []).map(({ login }) => login),
        parent: raw.parent_issue_url ? this.#numberIn(raw.parent_issue_url) : 0,
        comment_count: raw.comments,
        blocker_count: raw.issue_dependencies_summary?.total_blocked_by ?? null,
        tells_sub_issues: Boolean(raw.sub_issues_summary ?? raw.parent_issue_url),
      }));

  /** Also notes whether anything has changed since the last run. While nothing has, what it read is used again. */
  async openIssues(): Promise<Head[]> {
    const open = await this.api.all(`${this.path}/issues?state=open&sort=created&direction=asc`, {
      shape: this.#heads,
    });
    if (!open) throw new VouchError("not_allowed", "GitHub does not list the issues.", "Let the token read issues.");
    const latest = (path: string) => this.api.one(`${path}sort=updated&direction=desc&per_page=30`, { shape: stampOf });
    const issues = stampOf([open, await latest(`${this.path}/issues?state=all&`)]);
    this.#stamps = { issues, comments: (await latest(`${this.path}/issues/comments?`)) ?? String(Math.random()) };
    for (const { number, id } of open) this.#ids.set(number, id);
    for (const { number } of open) this.#met.add(number);
    return open;
  }

  /** Is null for a pull request, and for an issue that was deleted, transferred or hidden. */
  async head(number: number, isFresh: boolean): Promise<Head | null> {
    return (await this.#atNumber(number, isFresh))?.[0] ?? null;
  }

  async #atNumber(number: number, isFresh: boolean): Promise<Head[] | null> {
    const reading = { shape: (raw: RawIssue) => this.#heads([raw]), stamp: isFresh ? undefined : this.#stamps.issues };
    const heads = await this.api.one(`${this.path}/issues/${number}`, reading);
    for (const { id } of heads ?? []) this.#ids.set(number, id);
    return heads;
  }

  async idOf(number: number): Promise<number | undefined> {
    return this.#ids.get(number) ?? (await this.head(number, true))?.id;
  }

  /** The issues that were made since then, closed ones too. A list may lag, so the numbers after its last are asked for one by one. */
  async issuesSince(time: number): Promise<Head[]> {
    const shape = (raws: RawIssue[]) =>
      raws.map((raw) => ({ number: raw.number, at: Date.parse(raw.created_at), heads: this.#heads([raw]) }));
    const path = `${this.path}/issues?state=all&sort=created&direction=desc`;
    // The time is by another clock than GitHub's.
    const listed = (await this.api.all(path, { shape }, ({ at }) => at < time - DAY)) ?? [];
    const heads = listed.flatMap((one) => one.heads).reverse();
    let number = listed.reduce((last, one) => Math.max(last, one.number), 0);
    for (let unused = 0; unused < UNUSED_NUMBERS; ) {
      const found = await this.#atNumber(++number, true);
      unused = found ? 0 : unused + 1;
      heads.push(...(found ?? []));
    }
    return heads;
  }

  /** The issues that others have made just before this one, and that no list of this run had. The oldest comes first. */
  async madeJustBefore(number: number, at: number): Promise<Head[]> {
    const heads: Head[] = [];
    for (let other = number - 1; other > Math.max(0, number - TWIN_DISTANCE) && !this.#met.has(other); other--) {
      const head = await this.head(other, true);
      if (head && head.created_at < at - HOUR) break;
      if (head) heads.unshift(head);
    }
    this.#met.add(number);
    return heads;
  }

  /** GitHub cannot make a write depend on what was read, so this reads again what the write would replace. */
  async isAsRead(issue: Issue, write: Write): Promise<boolean> {
    const field = REPLACED[write.kind];
    if (field) return stampOf((await this.head(issue.number, true))?.[field] ?? null) === stampOf(issue[field]);
    if (!("comment" in write) || write.comment === null) return true;
    const textIn = (comments: { id: number; body: string }[] | null) =>
      comments?.find(({ id }) => id === write.comment)?.body;
    return textIn(await this.#comments(issue.number)) === textIn(issue.comments);
  }

  #comments(number: number, stamp?: string) {
    const shape = (raws: RawComment[]) => raws.map((raw) => this.#authored(raw));
    return this.api.all(`${this.path}/issues/${number}/comments`, { shape, stamp });
  }

  /** Whether a marker in this text counts. Whoever may write to the repository could edit any comment anyway. */
  async #hasSay({ author, body }: { author: string; body: string }): Promise<boolean> {
    if (!hasMarker(body)) return false;
    if (author === this.account || author === WORKFLOWS) return true;
    if (author.endsWith("[bot]")) return this.account === "";
    if (!this.#say.has(author)) {
      const url = `${this.path}/collaborators/${encodeURIComponent(author)}/permission`;
      const role = await unlessForbidden(this.api.one(url, { shape: (raw: { permission: string }) => raw.permission }));
      this.#say.set(author, role === "admin" || role === "write");
    }
    return this.#say.get(author) === true;
  }

  /** Asks once whether the host has a feature. A deleted issue also answers 404, and so is no sign that it lacks one. */
  async #offers(feature: "sub-issues" | "dependencies", number: number, path: string): Promise<boolean> {
    if (!this.#features.has(feature)) {
      const isOffered = (await this.api.one(`${this.path}/issues/${number}/${path}`, { shape: () => true })) !== null;
      if (!isOffered && !(await this.head(number, true))) return false;
      this.#features.set(feature, isOffered);
      if (!isOffered) this.lacks.add(feature);
    }
    return this.#features.get(feature) === true;
  }

  async history(number: number): Promise<NonNullable<Issue["history"]>> {
    const shape = (raws: RawEvent[]) =>
      raws.flatMap(({ event, created_at, state_reason, label, assignee, rename }) => {
        const change = (field: "title" | "state" | "assignee" | "label", value: string) => ({
          field,
          value: this.#text(value, LIMITS.titleLength),
          is_added: event !== "unlabeled" && event !== "unassigned",
          at: Date.parse(created_at),
        });
        if (event === "closed" || event === "reopened")
          return change("state", event === "closed" ? closedAs(state_reason) : "open");
        if (rename) return change("title", rename.to);
        return label ? change("label", label.name) : assignee ? change("assignee", assignee.login) : [];
      });
    return ((await this.api.all(`${this.path}/issues/${number}/events`, { shape })) ?? []).slice(-LIMITS.pageItems);
  }

  /** The issue alone, for finding its task. */
  async bare(head: Head): Promise<Issue> {
    const { id: _, comment_count: __, blocker_count: ___, tells_sub_issues: ____, ...issue } = head;
    return { ...issue, has_say: await this.#hasSay(head), parent: null, after: null, comments: [] };
  }

  /** Is null where the issue has gone meanwhile. */
  async whole(head: Head, isFresh: boolean): Promise<Issue | null> {
    const { number, blocker_count, comment_count, updated_at } = head;
    const path = `${this.path}/issues/${number}`;
    const stamp = (...parts: unknown[]) => (isFresh ? undefined : parts.join());
    const said =
      comment_count === 0 && !isFresh
        ? []
        : await this.#comments(number, stamp(this.#stamps.comments, comment_count, updated_at));
    if (!said) return null;
    const comments = [];
    for (const comment of said.slice(0, LIMITS.pageItems))
      comments.push({ ...comment, has_say: await this.#hasSay(comment) });

    const hasParents = head.tells_sub_issues || (await this.#offers("sub-issues", number, "sub_issues"));
    const hasBlockers =
      blocker_count !== null || (await this.#offers("dependencies", number, "dependencies/blocked_by"));
    const shape = (raws: RawIssue[]) =>
      raws.map((raw) => this.#numberIn(`${raw.repository_url}/issues/${raw.number}`)).filter((one) => one > 0);
    const after = !hasBlockers
      ? null
      : blocker_count === 0 && !isFresh
        ? []
        : await this.api.all(`${path}/dependencies/blocked_by`, { shape });
    return { ...(await this.bare(head)), parent: hasParents ? head.parent : null, after, comments };
  }
}

function unlessForbidden<Value>(reading: Promise<Value | null>): Promise<Value | null> {
  return reading.catch((error: unknown) =>
    error instanceof VouchError && error.code === "not_allowed" ? null : Promise.reject(error),
  );
}
