import type { Patterns } from "./interface.ts";
import type { LineRule, LineSequence } from "./line-rules.ts";
import type { Counts } from "./tally.ts";
import type { WatchedFile } from "./watched-files.ts";

/** A test runner. Hooks need only its command, so the rest is a module that loads on first use. */
export interface Runner {
  /** Receipts store this name as the format of their counts. */
  name: string;
  /** Matches a command that starts it, from the program's name on. */
  command?: Patterns;
  load?(): Promise<RunnerModule>;
}

/** What a runner's file may export. */
export interface RunnerModule {
  /** The files that configure it. */
  settings?: readonly WatchedFile[];
  /** How to read what it prints. Of all runners' rules, the first that matches a line reads it. */
  lines?: readonly LineRule[];
  sequence?: LineSequence;
  /** Totals that it adds to TAP as comments. From the `opening` line on, they replace the count of test points. */
  tapTotals?: { opening: RegExp; read(line: string): Counts };
  /** Matches the end of a failed run's output, where a command such as `tail` has left too little for `lines`. */
  failedTail?: RegExp;
  /** Matches the name of a test that stands for a whole file, as reported when the runner cannot read its children. */
  fileAsTest?: RegExp;
}

export type LoadedRunner = Pick<Runner, "name"> & RunnerModule;
