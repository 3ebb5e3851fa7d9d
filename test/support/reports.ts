import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { OutputReader } from "../../src/checkout/test-reports/test-reports.ts";
import { loadRunners } from "../../src/ecosystems/index.ts";
import { secretMask } from "../../src/system/environment/secrets.ts";
import { LineSplitter } from "../../src/system/process/line-splitter.ts";

const RUNNERS = await loadRunners();

// Each fixture is the output of a real run of four tests: two pass, one about a discount fails, and one is skipped.
export const fixture = (name) => readFileSync(new URL(`../fixtures/reports/${name}`, import.meta.url), "utf8");

export function read(text) {
  const reader = new OutputReader(RUNNERS);
  const lines = new LineSplitter(secretMask({}), (line) => reader.read(line));
  lines.write(Buffer.from(text));
  lines.end();
  return reader.end();
}

/** A runner that names only its failures gives its counts and those. */
export function expectTotals(name, format) {
  const tally = read(fixture(name));
  const failures = expect.arrayContaining([expect.stringMatching(/discount/i)]);
  expect(tally.counts()).toEqual({ formats: [format], passed: 2, failed: 1, skipped: 1, failures });
  expect(tally.whyInconclusive()).toBeNull();
}

/** The fixture gives its counts and names, also with Windows line ends and under a monorepo tool's prefix. */
export function expectReport(name, format) {
  const plain = fixture(name);
  for (const text of [plain, plain.replaceAll("\n", "\r\n"), plain.replace(/^/gm, "@shop/api:test: ")]) {
    const tally = read(text);
    expect(tally.counts()).toMatchObject({ formats: [format], passed: 2, failed: 1, skipped: 1 });
    expect(tally.whyInconclusive()).toBeNull();
    expect(tally.named("passed")).toEqual([
      expect.stringMatching(/adds.?items/i),
      expect.stringMatching(/rounds.?down/i),
    ]);
    expect(tally.named("failed")).toContainEqual(expect.stringMatching(/discount/i));
    expect(tally.named("skipped")).toEqual([expect.stringMatching(/refunds/i)]);
  }
}
