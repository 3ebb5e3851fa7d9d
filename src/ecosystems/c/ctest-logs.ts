// Reads the logs that CTest keeps of its last run. Every version writes them, whatever its flags and however it was started.

import { createReadStream, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { RunnerEvent } from "../interface/run-support.ts";
import type { TestStatus } from "../interface/tally.ts";
import { FIRST_LINE, LAST_LINE, RESULT_LINE } from "./googletest.ts";

type TestEvent = Extract<RunnerEvent, { event: "test" }>;

/** The last attempt at one of CTest's tests. */
interface Attempt {
  name: string;
  /** Whether CTest starts the program for this one case, as `gtest_discover_tests` has it do. */
  isOneCase: boolean;
  hasFailed: boolean;
  failedBefore: boolean;
  /** What a program of GoogleTest's said of its cases, and how many it said it had run. */
  cases: TestEvent[];
  total: number | undefined;
  isUnfinished: boolean;
}

const CASE_STATUS: Record<string, TestStatus> = { OK: "passed", FAILED: "failed", SKIPPED: "skipped" };

function readOutput(attempt: Attempt, line: string): void {
  const [, word = "", name] = RESULT_LINE.exec(line) ?? [];
  const total = LAST_LINE.exec(line)?.[1];
  if (name) attempt.cases.push({ event: "test", name, status: CASE_STATUS[word] ?? "failed" });
  else if (FIRST_LINE.test(line)) attempt.isUnfinished = true;
  else if (total) Object.assign(attempt, { total: (attempt.total ?? 0) + Number(total), isUnfinished: false });
}

async function attemptsIn(log: string): Promise<{ attempts: Map<string, Attempt>; isWhole: boolean }> {
  const attempts = new Map<string, Attempt>();
  let attempt: Attempt | undefined;
  let [isInOutput, hasOutputEnded, isWhole] = [false, false, false];
  for await (const line of createInterface({ input: createReadStream(log), crlfDelay: Number.POSITIVE_INFINITY })) {
    if (attempt && isInOutput) {
      if (line.endsWith("<end of output>")) hasOutputEnded = true;
      else if (hasOutputEnded && /^Test (Failed\.|Fail Reason:)$/.test(line)) attempt.hasFailed = true;
      else if (hasOutputEnded && line.startsWith(`"${attempt.name}" end time: `)) isInOutput = false;
      else if (line.includes("] ")) readOutput(attempt, stripVTControlCharacters(line));
      continue;
    }
    const [, number, name] = /^(\d+)\/\d+ Test: (.*)/.exec(line) ?? [];
    if (number && name) {
      const earlier = attempts.get(number);
      const failedBefore = Boolean(earlier?.hasFailed || earlier?.failedBefore);
      attempt = {
        name,
        failedBefore,
        isOneCase: false,
        hasFailed: false,
        cases: [],
        total: undefined,
        isUnfinished: false,
      };
      attempts.set(number, attempt);
    } else if (attempt && line.startsWith("Command: ")) attempt.isOneCase = /"--gtest_filter=[\w./]+"/.test(line);
    else if (line === "Output:") [isInOutput, hasOutputEnded] = [true, false];
    else if (line.startsWith("End testing: ")) isWhole = true;
  }
  return { attempts, isWhole };
}

/** The log says "Passed" of a test that was skipped or never started. Two lists beside it, which may be stale, tell those. */
function listed(log: string, list: "Failed" | "Disabled", since: number): Set<string> {
  const path = join(dirname(log), basename(log).replace("LastTest", `LastTests${list}`));
  const text = unlessDiskFails(() => (statSync(path).mtimeMs >= since ? readFileSync(path, "utf8") : ""));
  return new Set(text?.match(/^\d+:.*/gm));
}

/** A program with several cases counts as those, if they are all named and agree with CTest's verdict. */
function testsOf({ name, cases, total, isOneCase, failedBefore }: Attempt, status: TestStatus): TestEvent[] {
  const isCaseFailed = cases.some((one) => one.status === "failed");
  const retried = failedBefore && status === "passed";
  if (cases.length > 0 && cases.length === total && !retried && isCaseFailed === (status === "failed"))
    return isOneCase ? cases.map((one) => ({ ...one, name })) : cases;
  return [{ event: "test", name, status: total === 0 && status === "passed" ? "skipped" : status, retried }];
}

/** `began` is when CTest started, or a little before. */
export async function eventsInLog(log: string, began: number): Promise<RunnerEvent[]> {
  const { attempts, isWhole } = await attemptsIn(log);
  const [failed, skipped] = [listed(log, "Failed", began), listed(log, "Disabled", began)];
  const results = [...attempts].map(([number, attempt]) => {
    const key = `${number}:${attempt.name}`;
    const status: TestStatus = skipped.has(key)
      ? "skipped"
      : attempt.hasFailed || failed.has(key)
        ? "failed"
        : "passed";
    return { attempt, status };
  });
  const isCutShort = results.some(({ attempt, status }) => attempt.isUnfinished && status === "passed");
  const end: RunnerEvent = { event: "end", at: statSync(log).mtimeMs };
  // GoogleTest is named too, so that its totals are not added again where CTest has echoed them.
  const hasCases = results.some(({ attempt }) => attempt.total !== undefined);
  return [
    ...(hasCases ? [{ event: "begin", runner: "GoogleTest", at: began } as const, end] : []),
    { event: "begin", runner: "CTest", at: began },
    ...results.flatMap(({ attempt, status }) => testsOf(attempt, status)),
    ...(isWhole && !isCutShort ? [end] : []),
  ];
}
