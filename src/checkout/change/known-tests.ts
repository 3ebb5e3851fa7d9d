import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { unique } from "../../util/text/text.ts";
import type { FileTree } from "../content/content.ts";
import type { DeclaredNames } from "../guard/declared-tests.ts";
import { declaredNamesIn, declaredNamesOf } from "../guard/declared-tests.ts";
import type { CheckJob } from "../project/check-job.ts";
import type { Repository } from "../repository/repository.ts";
import { runsFolder } from "./runs-by-content.ts";
import type { TaskStart } from "./task-change.ts";

const DECLARED = "declared-tests";

const thatRan = (tally: Tally) => [...tally.named("failed"), ...tally.named("passed")];

const namesFolder = ({ folder }: Repository) => join(folder, "rolls");

export function forgetTestNames(repository: Repository): void {
  for (const folder of [namesFolder(repository), runsFolder(repository)])
    rmSync(folder, { recursive: true, force: true });
}

/** This machine's cache of which tests a check runs. Anything in it can be found out again, at the price of a run. */
export class KnownTests {
  readonly #folder: string;
  /** Names that a run reports have their secrets masked, and declared ones do not. */
  readonly #mask: (name: string) => string;
  /** The file that lists the tests which ran for this task or branch, passing or not. */
  readonly #ranFile: string;
  /** The file that lists the tests which the check never runs, such as those of another suite or platform. */
  readonly #neverRunFile: string;
  readonly #declared: Map<string, DeclaredNames>;
  readonly #used = new Map<string, DeclaredNames>();

  constructor(repository: Repository, { task, baseline }: TaskStart, { check, shown, secrets }: CheckJob) {
    this.#folder = namesFolder(repository);
    this.#mask = secrets.mask;
    this.#ranFile = `ran-${fingerprint([task, baseline?.commit, check.name, shown]).slice(0, 32)}`;
    this.#neverRunFile = `dormant-${fingerprint([check.name, shown]).slice(0, 32)}`;
    this.#declared = new Map(this.#read<[string, DeclaredNames]>(DECLARED));
  }

  #read<Item = string>(name: string): Item[] {
    try {
      return [...JSON.parse(readFileSync(join(this.#folder, name), "utf8"))];
    } catch {
      return [];
    }
  }

  #write(name: string, items: readonly unknown[]): void {
    unlessDiskFails(() => writeAtomically(join(this.#folder, name), JSON.stringify(items.slice(0, LIMITS.testNames))));
  }

  /** Records which tests a run of the task ran, and caches the files that were parsed for it. */
  remember(tally: Tally): void {
    const names = thatRan(tally);
    if (names.length > 0) this.#write(this.#ranFile, unique([...this.#read(this.#ranFile), ...names]));
    const neverRun = this.#read(this.#neverRunFile);
    const running = declaredNamesOf(neverRun.length > 0 ? names : []);
    if (neverRun.some((name) => running.has(name)))
      this.#write(
        this.#neverRunFile,
        neverRun.filter((name) => !running.has(name)),
      );
    this.saveDeclared();
  }

  saveDeclared(): void {
    if ([...this.#used.keys()].some((key) => !this.#declared.has(key))) this.#write(DECLARED, [...this.#used]);
  }

  async declaredIn(content: FileTree, path: string, cache: string): Promise<DeclaredNames> {
    const key = `${content.get(path)?.id} ${path}`;
    const declared = this.#used.get(key) ?? this.#declared.get(key) ?? (await declaredNamesIn(content, path, cache));
    if (declared.names.every((name) => this.#mask(name) === name)) this.#used.set(key, declared);
    return declared;
  }

  /**
   * Returns those of the tests that ran at the start. If that is not cached, `runStart` runs the check on that content.
   */
  async ranAtStart(names: readonly string[], runStart: () => Promise<string[]>): Promise<Set<string>> {
    const among = (reported: string[]) => {
      const declared = declaredNamesOf(names.length > 0 ? reported : []);
      return new Set(names.filter((name) => declared.has(this.#mask(name))));
    };
    const known = among(this.#read(this.#ranFile));
    const neverRun = new Set(this.#read(this.#neverRunFile));
    if (names.every((name) => known.has(name) || neverRun.has(this.#mask(name)))) return known;

    const reported = unique([...this.#read(this.#ranFile), ...(await runStart())]);
    const ran = among(reported);
    this.#write(this.#ranFile, reported);
    this.#write(this.#neverRunFile, unique([...neverRun, ...names].filter((name) => !ran.has(name)).map(this.#mask)));
    return ran;
  }
}
