import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Usage } from "../../core/model-call/spend.ts";
import type { HookedHarness } from "../../harnesses/index.ts";
import type { Attempt } from "../../models/question.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { ProcessIdentity } from "../../system/process/process-status.ts";

/** One attempt at a call. It is written before the model is asked, and again as soon as the answer is in. */
export interface Launch {
  id: number;
  job: string;
  /** A hash of the question and the profile: a call with the same key is the same call. */
  key: string;
  began_at: string;
  /** Null for an API. */
  harness: HookedHarness | null;
  process?: ProcessIdentity;
  /** The ledger's id for it. */
  call?: number | undefined;
  /** What it is taken to use until it says, and for good if it is cut off. */
  estimate?: Usage;
  /** Absent while it runs, and after its controller was killed. */
  attempt?: Attempt;
  ended_at?: string;
  /** Set once the answer is accepted, either as an answer or as the model's statement that it cannot judge. */
  taken_as?: "answer" | "problem" | undefined;
  /** The hash of each result that was made from it, by its criterion. */
  results?: Record<string, string>;
  /** It is no longer replayed, and no longer counts against the call's attempts. */
  dismissed?: true;
  /** It gave some of a bundle's results and was then retried. So it is still replayed, but spends no attempt. */
  uncounted?: true;
}

export const endOf = ({ ended_at, began_at }: Launch): string => ended_at ?? began_at;

/** Undefined where it never began, or its record is lost. */
export function readLaunch(run: string, id: number): Launch | undefined {
  try {
    const launch = JSON.parse(readFileSync(join(run, "launches", `${id}`, "launch.json"), "utf8")) as Launch;
    return launch.id === id ? launch : undefined;
  } catch {
    return undefined;
  }
}

/** A run's launches, each in a folder of its own. */
export class Launches {
  readonly all: Launch[] = [];
  readonly #folder: string;
  readonly #isReadOnly: boolean;
  #last = 0;

  constructor(run: string, isReadOnly = false) {
    this.#isReadOnly = isReadOnly;
    this.#folder = join(run, "launches");
    const ids = (unlessDiskFails(() => readdirSync(this.#folder)) ?? []).map(Number).filter(Number.isInteger);
    for (const id of ids.sort((a, b) => a - b)) {
      this.#last = id;
      const launch = readLaunch(run, id);
      if (launch) this.all.push(launch);
    }
  }

  folderOf = (id: number): string => join(this.#folder, `${id}`);

  nextId = (): number => ++this.#last;

  save(launch: Launch, changes: Partial<Launch> = {}): void {
    Object.assign(launch, changes);
    if (!this.all.includes(launch)) this.all.push(launch);
    if (!this.#isReadOnly)
      writeAtomically(join(this.folderOf(launch.id), "launch.json"), `${JSON.stringify(launch, null, 2)}\n`);
  }
}
