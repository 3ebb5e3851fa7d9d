// Reads the XML reports of Surefire, Failsafe and Gradle as a runner's events.

import { createReadStream } from "node:fs";
import sax from "sax";
import type { RunnerEvent } from "../interface/run-support.ts";

export type TestEvent = Extract<RunnerEvent, { event: "test" }>;

export interface ReportDialect {
  /** What the console puts between a class and its test. */
  separator: string;
  fileOf(className: string): string | undefined;
}

export interface ClassReport {
  events: RunnerEvent[];
  /** When its tests began, if it says so with a time zone. */
  began: number | undefined;
}

/** The types of a method's parameters are left out, so that the name ends as it is declared. */
const methodOf = (name: string) => name.replace(/^([\w$]+)(\([\w$., [\]]*\)|\{[\w$., [\]]*\})(?=$|\[)/, "$1");

export async function readClassReport(path: string, { separator, fileOf }: ReportDialect): Promise<ClassReport> {
  const report: ClassReport = { events: [], began: undefined };
  const parser = sax.parser(true, { strictEntities: true } as sax.SAXOptions);
  let test: TestEvent | undefined;
  let depth = 0;
  // Tests print characters that XML does not allow. A report that is cut short shows in its open elements.
  parser.onerror = () => void parser.resume();
  parser.onopentag = (tag) => {
    const { name = "", classname = "", timestamp = "" } = (tag as sax.Tag).attributes;
    depth++;
    if (tag.name === "testsuite" && timestamp.endsWith("Z")) report.began ??= Date.parse(timestamp);
    else if (tag.name === "testcase") {
      // A class that is skipped whole, or whose set-up fails, counts as one test.
      const isClass = name === "" || name === classname;
      const [whole, file] = [isClass ? classname || name : classname + separator + methodOf(name), fileOf(classname)];
      test = { event: "test", name: whole, status: "passed", ...(file && { file }) };
    } else if (!test) return;
    else if (tag.name === "failure" || tag.name === "error") test.status = "failed";
    else if (tag.name === "flakyFailure" || tag.name === "flakyError") test.retried = true;
    else if (tag.name === "skipped" && test.status === "passed") test.status = "skipped";
  };
  parser.onclosetag = (name) => {
    depth--;
    if (name !== "testcase" || !test) return;
    report.events.push(test);
    test = undefined;
  };
  try {
    for await (const text of createReadStream(path, "utf8")) parser.write(text);
  } catch {
    depth = 1;
  }
  // The common reader says what is wrong with it.
  return depth === 0 && parser.position > 0 ? report : { events: [{ event: "junit", path }], began: undefined };
}

/** Gradle's retry plugin lists each attempt as a test of its own, unless it is told to merge them. */
export function withAttemptsMerged(events: readonly RunnerEvent[]): RunnerEvent[] {
  const failed = new Map<string, TestEvent>();
  return events.filter((event) => {
    if (event.event !== "test") return true;
    const first = failed.get(event.name);
    if (!first) {
      if (event.status === "failed") failed.set(event.name, event);
      return true;
    }
    if (event.status === "passed") {
      Object.assign(first, { status: "passed", retried: true });
      failed.delete(event.name);
    }
    return false;
  });
}
