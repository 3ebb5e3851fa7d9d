/** @module-tag slow */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import { beforeAll, expect, inject, test } from "vitest";
import { amount, SEED } from "../support/soak.ts";
import { refused, team } from "../support/team.ts";
import { PARSERS } from "./parsers.ts";

/** For one input. It tells a hang from a slow machine, and is no measure of speed. */
const CAP_MS = 20_000;
const CAP_MIB = 512;

const outfile = join(inject("scratch"), "fuzzer.mjs");

beforeAll(() =>
  build({
    entryPoints: [new URL("fuzzer.ts", import.meta.url).pathname],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    external: ["pg", "better-sqlite3", "@ai-sdk/*"],
    // Bundled CommonJS packages need `require`.
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    logLevel: "error",
  }),
);

function fuzz(name, inputs) {
  const worker = new Worker(outfile, {
    workerData: { name, seed: SEED, folder: mkdtempSync(join(inject("scratch"), "fuzz-")), ...inputs },
    // The stack of a main thread.
    resourceLimits: { maxOldGenerationSizeMb: CAP_MIB, stackSizeMb: 1 },
  });
  let [input, timer] = [];
  return new Promise((resolve, reject) => {
    const fail = (what) => reject(new Error(`On ${input}: ${what}`));
    worker.on("error", (error) => fail(error.stack?.slice(0, 1000)));
    worker.on("message", ({ trying, accepted }) => {
      clearTimeout(timer);
      if (trying === undefined) return resolve(accepted);
      input = trying;
      timer = setTimeout(fail, CAP_MS, "it hangs");
    });
  }).finally(() => {
    clearTimeout(timer);
    return worker.terminate();
  });
}

test.each(Object.keys(PARSERS))(
  "%s is read or clearly refused, however it is mangled",
  { timeout: 900_000 },
  async (name) => {
    // A file's reader goes on to a ledger or to git, so each input costs far more.
    const inputs = PARSERS[name].isFileReader
      ? { mutants: amount(60, 2000), floods: amount(2, 50) }
      : { mutants: amount(300, 10_000), floods: amount(3, 150) };
    // If none were read, the samples would be testing only the first refusal.
    expect(await fuzz(name, inputs)).toBeGreaterThan(0);
  },
);

test.each([
  ["a note's text", `\`\`\`platform task${" ".repeat(2_000_000)}a`],
  ["a review's result lines", `## Read: ${" ".repeat(2_000_000)}a b\n## Findings\n## Result: PASS`],
  ["a task of Backlog.md", `---\nid: TASK-7.10\ntitle: Totals\nassignee:${" ".repeat(1_000_000)}ann\n---\n`],
  ["a Markdown note", "We *retry ".repeat(100_000)],
  ["a Markdown note", `${"> - ".repeat(100_000)}a`],
])("%s is read although it would make a naive reader backtrack or recurse", async (name, text) => {
  expect(await fuzz(name, { known: [text], mutants: 0, floods: 0 })).toBe(1);
});

test("a table that stands where one of a few words should is refused, whatever its keys", async () => {
  const error = await refused(team().dev.add("Task", { classification: { toString: 1 } }), "invalid_input");
  expect(error.message).toBe('classification cannot be "{…}".');
});
