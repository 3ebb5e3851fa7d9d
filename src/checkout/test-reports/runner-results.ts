// Reads what the runners themselves have reported.

import { createReadStream, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod/mini";
import { systemCode } from "../../core/errors/errors.ts";
import type { RunnerEvent } from "../../ecosystems/interface/run-support.ts";
import { Tally } from "../../ecosystems/interface/tally.ts";
import type { SecretMask } from "../../system/environment/secrets.ts";
import { pathWithin } from "../../system/files/files.ts";
import { readReport } from "./report-files.ts";

/** When one run of a runner began and ended. */
export interface RunnerSpan {
  runner: string;
  version: string | undefined;
  began: number;
  ended: number;
}

export interface RunnerResults {
  tally: Tally;
  spans: RunnerSpan[];
  /** What a runner said that it took from a cache. */
  replayed: string | undefined;
}

export type RunnerEvents = Iterable<RunnerEvent> | AsyncIterable<RunnerEvent>;

const eventSchema = () => {
  const [text, at] = [z.string(), z.number()];
  const status = z.enum(["passed", "failed", "skipped"]);
  return z.discriminatedUnion("event", [
    z.object({ event: z.literal("begin"), runner: text, version: z.optional(text), at }),
    z.object({
      event: z.literal("test"),
      name: text,
      status,
      file: z.optional(text),
      retried: z.optional(z.boolean()),
    }),
    z.object({ event: z.literal("junit"), path: text }),
    z.object({ event: z.literal("failure"), file: z.optional(text), folder: z.optional(text) }),
    z.object({ event: z.literal("replay"), what: text }),
    z.object({ event: z.literal("end"), at }),
  ]);
};

/** The events in each file that a reporter has written to this folder. */
export function reportedIn(folder: string): RunnerEvents[] {
  const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  return files.sort().map((name) => eventsIn(join(folder, name)));
}

/** It stops at a line that is no event, as a kill leaves one, and the run then lacks its end. */
async function* eventsIn(file: string): AsyncGenerator<RunnerEvent> {
  const [schema, input] = [eventSchema(), createReadStream(file)];
  try {
    for await (const line of createInterface({ input })) yield z.parse(schema, JSON.parse(line)) as RunnerEvent;
  } catch {
    return;
  } finally {
    input.destroy();
  }
}

/** Undefined if no runner has reported. */
export async function readRunnerResults(
  runs: readonly RunnerEvents[],
  root: string,
  secrets: SecretMask,
): Promise<RunnerResults | undefined> {
  const results: RunnerResults = { tally: new Tally(secrets.mask), spans: [], replayed: undefined };
  const { tally, spans } = results;
  const storable = (text: string) => text.replaceAll("\0", "\ufffd").toWellFormed();
  function pathOf({ file, folder }: { file?: string; folder?: string }): string | undefined {
    const given = file ?? folder;
    const path = given ? pathWithin(root, resolve(root, storable(given))) : undefined;
    return path === undefined || file !== undefined ? path || undefined : `${path || "."}/`;
  }
  for (const events of runs) {
    let span: RunnerSpan | undefined;
    for await (const event of events) {
      if (event.event === "begin") {
        span = { runner: event.runner, version: event.version, began: event.at, ended: Number.POSITIVE_INFINITY };
        spans.push(span);
        tally.begin(span.runner);
        tally.count(span.runner, {});
      } else if (event.event === "replay") results.replayed ??= event.what;
      else if (!span) break;
      else if (event.event === "test") {
        tally.count(span.runner, { [event.status]: 1 });
        // A scratch copy lies elsewhere, and its tests must have the same names.
        const name = storable(event.name).replaceAll(`${root}/`, "");
        tally.name(name, event.status, { file: event.file, retried: event.retried });
      } else if (event.event === "junit")
        await readReport(event.path, tally, secrets, span.runner).catch((error: unknown) =>
          tally.invalidate(`a report of ${span?.runner} cannot be read (${systemCode(error)})`),
        );
      else if (event.event === "failure") tally.failOutsideTests(span.runner, pathOf(event));
      else {
        span.ended = event.at;
        tally.end(span.runner);
      }
    }
  }
  for (const test of tally.tests) test.file &&= pathWithin(root, resolve(root, test.file));
  tally.isFromRunner = true;
  return spans.length > 0 || results.replayed ? results : undefined;
}
