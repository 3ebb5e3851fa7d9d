// Reads the XML that a program of GoogleTest's writes once its tests have all run.

import { readFileSync, statSync } from "node:fs";
import sax from "sax";
import type { RunnerEvent } from "../interface/run-support.ts";

export function eventsInReport(path: string): RunnerEvent[] {
  const parser = sax.parser(true, { strictEntities: true } as sax.SAXOptions);
  const ended = statSync(path).mtimeMs;
  const events: RunnerEvent[] = [];
  parser.onerror = () => void parser.resume();
  parser.onopentag = (tag) => {
    const { classname, name, status, result, time } = (tag as sax.Tag).attributes;
    const last = events.at(-1);
    if (tag.name === "testsuites")
      events.push({ event: "begin", runner: "GoogleTest", at: ended - 1000 * (Number(time) || 0) });
    // A failure in the set-up of a suite is given as a case without a name.
    else if (tag.name === "testcase" && !name) events.push({ event: "failure" });
    else if (tag.name === "testcase") {
      const isSkipped = status === "notrun" || result === "skipped";
      events.push({ event: "test", name: `${classname}.${name}`, status: isSkipped ? "skipped" : "passed" });
    } else if (tag.name === "failure" && last?.event === "test") last.status = "failed";
  };
  parser.onclosetag = (name) => {
    if (name === "testsuites") events.push({ event: "end", at: ended });
  };
  const text = readFileSync(path, "utf8");
  // `--gtest_list_tests` writes a report too, of tests that have no status.
  if (/<testsuites [^>]*\bfailures=/.test(text)) parser.write(text);
  return events;
}
