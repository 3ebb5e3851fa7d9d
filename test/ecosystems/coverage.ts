import { expect } from "vitest";
import { runTests } from "./whole-task.ts";

/** Writes `files`, and gives the passing run with the coverage of each file by its path. */
export async function runWith(box, files) {
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  const run = await runTests(box);
  expect(run.outcome, run.log).toBe("passed");
  return { ...run, files: Object.fromEntries((run.coverage?.files ?? []).map(({ path, ...lines }) => [path, lines])) };
}
