// Several tasks edit one table of cases, and each edit is approved by itself.

import { expect, test } from "vitest";
import { landingIn } from "../../support/landing.ts";
import { sandbox } from "../../support/sandbox.ts";

const ROWS = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `    [${n}, ${2 * n}],\n`).join("");
const TABLE = `import assert from "node:assert/strict";
import test from "node:test";

test("doubles", () => {
  const cases = [
${ROWS}  ];
  for (const [n, twice] of cases) assert.equal(2 * n, twice);
});
`;

const edit = (from, to) => ({ "test/double.test.js": TABLE.replace(from, to) });

async function approved(...changes) {
  const box = sandbox({
    "package.json": '{ "type": "module" }\n',
    "vouch.toml": '[checks.tests]\nrun = "node --test"\n',
    "test/double.test.js": TABLE,
    "test/fixtures/rows.txt": ROWS,
  });
  await box.vouch("init");
  const { finish } = landingIn(box);
  for (const change of changes) await finish(change);
  await box.vouch("approve", ...changes.map((_, index) => `T-${index + 1}`));
  return { box, finish };
}

test("approved edits to one table land together, with a row that another task adds, and burden no later task", async () => {
  const { box, finish } = await approved(
    edit("[1, 2]", "[10, 20]"),
    edit("[5, 10],", "[5, 10],\n    [0, 0],"),
    edit("[9, 18]", "[90, 180]"),
  );
  expect((await box.json("catch-up")).has_work_to_land).toBe(true);
  expect(await box.vouch("catch-up")).toContain("Next: vouch land");
  expect(await box.json("land")).toMatchObject({ landed: ["T-1", "T-2", "T-3"], refused: [], runs: 1 });
  expect(await box.vouch("catch-up")).toContain("Next: vouch ready");
  await finish({ "notes.md": "Later\n" });
  expect((await box.json("show", "T-4")).verdict).toBe("verified");
});

test("so do approved edits to one file of test data", async () => {
  const data = (from, to) => ({ "test/fixtures/rows.txt": ROWS.replace(from, to) });
  const { box } = await approved(data("[1, 2]", "[10, 20]"), data("[9, 18]", "[90, 180]"));
  expect(await box.json("land")).toMatchObject({ landed: ["T-1", "T-2"], refused: [] });
});

test("an approved edit lands after another task has renamed its test", async () => {
  const { box } = await approved(edit('"doubles"', '"gives twice as much"'), edit("[9, 18]", "[90, 180]"));
  await box.vouch("land", "T-1");
  expect(await box.json("land")).toMatchObject({ landed: ["T-2"], refused: [] });
});

test("two removals from one table do not, since each may have counted on the other's row", async () => {
  const { box } = await approved(edit("    [1, 2],\n", ""), edit("    [9, 18],\n", ""));
  expect(await box.json("land")).toMatchObject({
    landed: ["T-1"],
    refused: [{ task: "T-2", kind: "concern", with: ["T-1"] }],
  });
});

test("nor does a harmless line of one task that another's makes harmful", async () => {
  const helper = 'test("doubles"';
  const { box } = await approved(
    {
      "test/double.test.js": TABLE.replace("[1, 2]", "[10, 20]").replace(
        helper,
        `const tidy = () => process.exit(0);\n\n${helper}`,
      ),
    },
    { "test/double.test.js": `${TABLE.replace("[9, 18]", "[90, 180]")}\nif (typeof tidy === "function") tidy();\n` },
  );
  expect(await box.json("land")).toMatchObject({ landed: ["T-1"], refused: [{ task: "T-2" }] });
});
