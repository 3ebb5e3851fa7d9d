/** @module-tag slow */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import { beforeAll, expect, inject, test } from "vitest";
import { amount, SEED } from "../support/soak.ts";
import { refused, team } from "../support/team.ts";
import { PARSERS } from "./parsers.ts";

/** For one input. The first counts processor time, so that a busy machine is not taken for a hang. */
const CAP_MS = 20_000;
const WAIT_MS = 600_000;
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
  const spentMs = () => process.cpuUsage().user / 1000;
  let [input, timer, spent, began] = [];
  return new Promise((resolve, reject) => {
    const fail = (what) => reject(new Error(`On ${input}: ${what}`));
    worker.on("error", (error) => fail(error.stack?.slice(0, 1000)));
    worker.on("message", ({ trying, accepted }) => {
      if (trying === undefined) return resolve(accepted);
      [input, spent, began] = [trying, spentMs(), performance.now()];
      timer ??= setInterval(() => {
        if (spentMs() - spent > CAP_MS || performance.now() - began > WAIT_MS) fail("it hangs");
      }, 1000);
    });
  }).finally(() => {
    clearInterval(timer);
    return worker.terminate();
  });
}

test.each(Object.keys(PARSERS))(
  "%s is read or clearly refused, however it is mangled",
  { timeout: 3_600_000 },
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
  ["a review's result lines", `# Gate${":".repeat(200_000)} a b\n## Findings\n## Result: PASS`],
  ["a review's result lines", `# Gate: ${"*".repeat(200_000)} a b\n## Findings\n## Result: PASS`],
  ["a review's result lines", `## Summary\n${"_".repeat(400_000)}\n## Findings\n## Result: PASS`],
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
