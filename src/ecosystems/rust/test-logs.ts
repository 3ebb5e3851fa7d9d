// Reads what the scripts in `reporters/` have left of each test binary and of each crate's doc tests.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { RunnerEvent } from "../interface/run-support.ts";
import type { TestStatus } from "../interface/tally.ts";

const STATUS: Record<string, TestStatus> = { ok: "passed", failed: "failed", ignored: "skipped" };

export function runsIn(folder: string): RunnerEvent[][] {
  const names = unlessDiskFails(() => readdirSync(folder)) ?? [];
  return names.filter((name) => name.startsWith("run.")).map((name) => eventsOf(join(folder, name)));
}

function eventsOf(run: string): RunnerEvent[] {
  const read = (name: string) => unlessDiskFails(() => readFileSync(join(run, name), "utf8"));
  const times = readdirSync(run).map((name) => statSync(join(run, name)).mtimeMs);
  const begin: RunnerEvent = { event: "begin", runner: "cargo test", at: Math.min(...times) };
  const end: RunnerEvent = { event: "end", at: Math.max(...times) };

  if (read("printed") !== undefined) return [begin, { event: "junit", path: join(run, "printed") }, end];
  const docs = read("docs");
  if (docs !== undefined) return [begin, ...docTests(docs), ...(read("status") ? [end] : [])];

  const list = read("list");
  const pending = new Set(list?.match(/(?<=^(test|benchmark) ).+/gm));
  const tests = takeLogged(read("log") ?? "", pending);
  if (list !== undefined && pending.size === 0) return [begin, ...tests, end];
  return [begin, ...tests];
}

/** An entry is a status, perhaps a message of several lines, and the test's name. */
function takeLogged(log: string, pending: Set<string>): RunnerEvent[] {
  const tests: RunnerEvent[] = [];
  let status: TestStatus | undefined;
  for (const line of log.split("\n")) {
    status ??= STATUS[/^(ok|failed|ignored)\b/.exec(line)?.[1] ?? ""];
    const words = line.replace(/ <[\d.]+s>$/, "").split(" ");
    const name = words.map((_, index) => words.slice(index).join(" ")).find((rest) => pending.has(rest));
    if (!status || name === undefined) continue;
    pending.delete(name);
    tests.push({ event: "test", name, status });
    status = undefined;
  }
  return tests;
}

function docTests(log: string): RunnerEvent[] {
  return [...log.matchAll(/^(ok|failed|ignored)(?::.*?)? (\S+ - .*\(line \d+\))/gm)].map(
    ([, word = "", name = ""]) => ({
      event: "test",
      name,
      status: STATUS[word] ?? "failed",
    }),
  );
}
