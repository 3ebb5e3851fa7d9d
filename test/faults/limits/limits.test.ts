import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/core/input/limits.ts";
import { PROJECT_ROOT } from "../../support/sandbox.ts";
import { BLAME } from "./blame.ts";
import { AGENTS, CHECKS } from "./checkout.ts";
import { REPLIES, TALK, TASKS, TEXT } from "./ledger.ts";
import { SYNC } from "./sync.ts";
import { DATA, SERVER } from "./transfer.ts";
import { figureIn } from "./trial.ts";
import { MODELS, WORK } from "./work.ts";

const AREAS = {
  "Text and files": TEXT,
  Tasks: TASKS,
  "Talk and search": TALK,
  Replies: REPLIES,
  "Task work": WORK,
  "Checks and proof": CHECKS,
  Blame: BLAME,
  "Agents and workers": AGENTS,
  "Models and reviews": MODELS,
  "Data in and out": DATA,
  "GitHub Issues": SYNC,
  "Ledger and server": SERVER,
};

const ROWS = Object.values(AREAS).flat();

const read = (...path) => readFileSync(join(PROJECT_ROOT, ...path), "utf8");

describe.each(Object.entries(AREAS))("%s", { tags: "slow" }, (_, rows) => {
  for (const [what, limit, , trial] of rows)
    test(`${what}: ${limit}`, trial.options ?? {}, () => trial(figureIn(limit)));
});

test("the manual's one table has just these rows", () => {
  const table = read("docs", "limits.md")
    .split("\n")
    .filter((line) => line.startsWith("|"));
  const rows = Object.entries(AREAS).flatMap(([area, rows]) => [
    `| **${area}** | |`,
    ...rows.map(([what, limit]) => `| ${what} | ${limit} |`),
  ]);
  expect(table.slice(2)).toEqual(rows);
});

test("every limit of the code has a row, with its figure", () => {
  const keyed = ROWS.filter(([, , key]) => key !== null);
  expect([...new Set(keyed.map(([, , key]) => key))].sort()).toEqual(Object.keys(LIMITS).sort());
  expect(keyed.map(([what, limit]) => [what, figureIn(limit)])).toEqual(
    keyed.map(([what, , key]) => [what, LIMITS[key]]),
  );
});
