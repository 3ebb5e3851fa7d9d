import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { fingerprint, sha256 } from "../../util/hash/hash.ts";
import type { FileTree } from "../content/content.ts";
import type { RanTests } from "../guard/stopped-tests.ts";
import type { CheckJob } from "../project/check-job.ts";
import type { Repository } from "../repository/repository.ts";

const KEPT_RUNS = 50;

export const runsFolder = ({ folder }: Repository): string => join(folder, "cache", "runs");

/** This machine's cache of the tests that a check ran on some content, so that a task's start is run once at most. */
export class RunsByContent {
  readonly #folder: string;
  readonly #job: unknown;

  constructor(repository: Repository, { check, shown }: CheckJob) {
    this.#folder = runsFolder(repository);
    this.#job = [check.name, shown, check.env, check.report];
  }

  #fileFor(content: FileTree): string {
    const files = [...content].map(([path, { id }]) => `${id} ${path}`).sort();
    return join(this.#folder, fingerprint([this.#job, sha256(files.join("\0"))]).slice(0, 32));
  }

  load(content: FileTree): RanTests | undefined {
    try {
      const file = this.#fileFor(content);
      // The oldest are dropped, and a base that many changes share must not be among them.
      unlessDiskFails(() => utimesSync(file, new Date(), new Date()));
      return JSON.parse(readFileSync(file, "utf8"));
    } catch {
      return undefined;
    }
  }

  /** Of two runs on the same content, the one with more tests is kept, so that none can lower the bar. */
  save(content: FileTree, tally: Tally | null): RanTests {
    const ran: RanTests = {
      isKnown: Boolean(tally?.counts()),
      isFromRunner: Boolean(tally?.isFromRunner && !tally.isFull),
      count: tally ? tally.sum("passed") + tally.sum("failed") : 0,
      tests: tally?.tests.filter(({ status }) => status !== "skipped") ?? [],
    };
    const earlier = this.load(content);
    if (earlier && (earlier.count > ran.count || (earlier.count === ran.count && earlier.isFromRunner))) return earlier;
    unlessDiskFails(() => {
      writeAtomically(this.#fileFor(content), JSON.stringify(ran));
      const files = readdirSync(this.#folder).map((name) => join(this.#folder, name));
      const ages = new Map(files.length > KEPT_RUNS ? files.map((file) => [file, statSync(file).mtimeMs]) : []);
      for (const [file] of [...ages].sort((a, b) => b[1] - a[1]).slice(KEPT_RUNS)) rmSync(file, { force: true });
    });
    return ran;
  }
}
