// Requests to GitHub: one at a time, conditional where a reply is remembered, and within both kinds of rate limit.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { messageOf, VouchError } from "../../core/errors/errors.ts";
import { isoTime, MINUTE, SECOND } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { clip } from "../../util/text/text.ts";

export interface Response {
  /** It is 0 where no reply came. */
  status: number;
  headers: Record<string, string | number | undefined>;
  data: unknown;
  message: string;
}

interface Remembered {
  etag: string;
  value: unknown;
  next: string | undefined;
  stamp: string | undefined;
}

export interface Reading<Raw, Value> {
  /** Makes what is returned and remembered of a reply. */
  shape(raw: Raw): Value;
  /** A reply that was remembered under this stamp is used without a request. */
  stamp?: string | undefined;
}

const [TRIES, PAUSES_IN_A_ROW, PER_PAGE] = [3, 5, 100];

/** GitHub asks for a second between writes where there are many. */
const WRITES_WITHOUT_PAUSE = 40;

export const isMissing = ({ status }: Pick<Response, "status">): boolean => [301, 404, 410].includes(status);

export const isLost = ({ status }: Response): boolean => status === 0 || status >= 500;

/**
 * Octokit's plugins for throttling and retries would send a write again by themselves. Here that must wait until the
 * issue has been read again, since the write may have arrived, or somebody may have edited the field meanwhile.
 */
export class Api {
  requests = 0;
  readonly #octokit: Octokit;
  readonly #base: string;
  readonly #signal: AbortSignal | undefined;
  readonly #onWait: (milliseconds: number) => void;
  readonly #used = new Map<string, Remembered>();
  #earlier = new Map<string, Remembered>();
  #writes = 0;
  #pauses = 0;

  constructor(base: string, token: string, signal: AbortSignal | undefined, onWait: (milliseconds: number) => void) {
    const silent = { debug() {}, info() {}, warn() {}, error() {} };
    this.#octokit = new Octokit({ auth: token, baseUrl: base, userAgent: "vouch", log: silent });
    [this.#base, this.#signal, this.#onWait] = [base, signal, onWait];
  }

  recall(file: string): void {
    try {
      this.#earlier = new Map(JSON.parse(readFileSync(file, "utf8")));
    } catch {
      // Without the file, every reply is fetched whole.
    }
  }

  /** A whole run keeps only what it used, so that the file does not grow. */
  remember(file: string, isWhole: boolean): void {
    const kept = new Map([...(isWhole ? [] : this.#earlier), ...this.#used]);
    writeAtomically(file, JSON.stringify([...kept]), { mode: 0o600 });
  }

  /** Redirects are not followed, since a transferred issue leads to another repository's. */
  async #send(method: string, url: string, data?: object, etag?: string): Promise<Response> {
    this.requests++;
    const signal = AbortSignal.any([AbortSignal.timeout(30 * SECOND), ...(this.#signal ? [this.#signal] : [])]);
    const headers = etag ? { "if-none-match": etag } : {};
    const response = await this.#octokit
      .request({ method, url, data, headers, request: { redirect: "manual", signal } })
      .then((reply): Response => ({ ...reply, message: "" }))
      .catch(
        (error): Response => ({ status: 0, headers: {}, ...error.response, message: clip(messageOf(error), 300) }),
      );
    this.#requireRunning();
    if (response.status === 401)
      throw new VouchError("unauthenticated", "GitHub refused the token.", "Renew it, or run: gh auth login");
    return response;
  }

  #requireRunning(): void {
    if (this.#signal?.aborted) throw new VouchError("interrupted", "The sync was interrupted.", CONTINUES);
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.#signal }).catch(() => this.#requireRunning());
  }

  /** How long GitHub asks to wait, if this reply is one of a rate limit. */
  static waitAskedBy({ status, headers, message }: Response): number | undefined {
    if (status !== 403 && status !== 429) return undefined;
    const seconds = Number(headers["retry-after"] ?? Number.NaN);
    if (seconds >= 0) return seconds * SECOND;
    // The reset is by GitHub's clock.
    const left = Number(headers["x-ratelimit-reset"]) * SECOND - (Date.parse(String(headers.date)) || Date.now());
    if (String(headers["x-ratelimit-remaining"]) === "0")
      return Number.isNaN(left) ? MINUTE : Math.max(0, left + SECOND);
    return status === 429 || /rate limit/i.test(message) ? MINUTE : undefined;
  }

  async waitOut(milliseconds: number): Promise<void> {
    if (milliseconds > LIMITS.retryAfterMs || ++this.#pauses > PAUSES_IN_A_ROW) {
      const until = isoTime(Date.now() + Math.min(Math.max(milliseconds, MINUTE), LIMITS.timeoutMs));
      throw new VouchError("rate_limited", `GitHub's rate limit is reached, until ${until}.`, CONTINUES);
    }
    this.#onWait(milliseconds);
    await this.pause(milliseconds);
  }

  /** It is sent once, whatever comes of it. */
  async write(method: string, path: string, data?: object): Promise<Response> {
    const response = await this.#send(method, path, data);
    if (response.status >= 200 && response.status < 300) this.#pauses = 0;
    if (++this.#writes > WRITES_WITHOUT_PAUSE) await this.pause(SECOND);
    return response;
  }

  /** For a read just before a write, which a wait would make stale. */
  once(url: string): Promise<Response> {
    return this.#send("GET", url);
  }

  async get(url: string, etag?: string): Promise<Response> {
    for (let failures = 0, hasWaited = false; ; ) {
      const response = await this.#send("GET", url, undefined, etag);
      const wait = Api.waitAskedBy(response);
      if (wait !== undefined) {
        hasWaited = true;
        await this.waitOut(wait);
      } else if (!isLost(response)) {
        if (hasWaited) this.#pauses = 0;
        return response;
      } else if (++failures < TRIES) await this.pause(failures ** 2 * 100);
      else throw new VouchError("github_failed", `GitHub did not answer: ${response.message}`, CONTINUES);
    }
  }

  /** The token goes along, so an address in a reply is followed only within the same API. */
  within(url: unknown): string {
    if (typeof url === "string" && url.startsWith(`${this.#base}/`)) return url;
    throw new VouchError("github_failed", `GitHub pointed outside ${this.#base}.`, "Check the host in --repo.");
  }

  /** Is null for what does not exist, or may not be read. */
  async #page<Raw, Value>(url: string, { shape, stamp }: Reading<Raw, Value>): Promise<Remembered | null> {
    const known = this.#used.get(url) ?? this.#earlier.get(url);
    const response = stamp !== undefined && known?.stamp === stamp ? undefined : await this.get(url, known?.etag);
    if (response && isMissing(response)) {
      for (const pages of [this.#used, this.#earlier]) pages.delete(url);
      return null;
    }
    const next = /<([^>]+)>;\s*rel="next"/.exec(String(response?.headers.link))?.[1];
    if (known && (!response || response.status === 304)) {
      const page = { ...known, stamp, next: next ?? known.next };
      this.#used.set(url, page);
      return page;
    }
    if (response?.status !== 200) {
      const hint = "The token needs to read and write the repository's issues.";
      throw new VouchError("not_allowed", `GitHub refused a request: ${response?.message}`, hint);
    }
    // A full last page keeps its tag when another page follows it.
    const isFull = !next && Array.isArray(response.data) && response.data.length >= PER_PAGE;
    const etag = isFull ? "" : String(response.headers.etag ?? "");
    const page = { etag, value: shape(response.data as Raw), next, stamp };
    this.#used.set(url, page);
    return page;
  }

  async one<Raw, Value>(url: string, reading: Reading<Raw, Value>): Promise<Value | null> {
    return ((await this.#page(url, reading))?.value ?? null) as Value | null;
  }

  async all<Raw, Item>(
    path: string,
    reading: Reading<Raw[], Item[]>,
    isEnough?: (last: Item) => boolean,
  ): Promise<Item[] | null> {
    const items: Item[] = [];
    for (let url = `${path}${path.includes("?") ? "&" : "?"}per_page=${PER_PAGE}`; ; ) {
      const page = await this.#page(url, reading);
      if (!page) return null;
      items.push(...(page.value as Item[]));
      const last = items.at(-1);
      if (!page.next || (last && isEnough?.(last))) return items;
      url = this.within(page.next);
      if (items.length >= LIMITS.syncedIssues) {
        const message = `GitHub lists more than ${LIMITS.syncedIssues} items there, which is more than a sync reads.`;
        throw new VouchError("too_many", message, "Use `vouch import` for a repository of that size.");
      }
    }
  }
}

export const CONTINUES = "Run `vouch sync github` again later. It goes on where this run stopped.";
