import { expect, test } from "vitest";
import { matchPlan } from "../../src/core/plan/match.ts";
import { passageOf, readPlan } from "../../src/core/plan/plan.ts";
import { itemsOf, outline } from "./outline.ts";
import { KIRO, SPEC_KIT, STEPS } from "./samples.ts";

test("Spec Kit's phases, tags and dependencies are read, and its examples are not", () => {
  expect(outline(SPEC_KIT)).toEqual([
    "Phase 1 Setup (Tools) (done)",
    "Phase 1 > T001 Add the cards table (done)",
    "Phase 2 Foundational < Phase 1",
    "Phase 2 > T002 Store a balance in cents",
    "Phase 3 User Story 1 - Paying (Priority: P1) < Phase 2",
    "Phase 3 > T003 Look a card up by its code",
    "Phase 3 > T004 Take the amount off the card < T003",
    "Phase 4 Polish < Phase 3",
    "Phase 4 > T005 Describe cards in the manual",
  ]);
  expect(itemsOf(SPEC_KIT).slice(4, 6)).toMatchObject([
    { lines: [23, 28], criteria: ["A card pays for an order"], after: [2, 5, 6] },
    { lines: [27, 27], labels: ["parallel", "US1"], after: [2] },
  ]);
});

test.each([
  ["as it is", KIRO],
  ["with Windows line ends", KIRO.replaceAll("\n", "\r\n")],
  ["with no-break spaces", KIRO.replace("- [ ]* ", "-\u00a0[\u00a0]*\u00a0")],
  ["with tabs", KIRO.replaceAll("  ", "\t")],
  ["with stars, and the optional one escaped", KIRO.replace("]*", "]\\*").replace(/^( *)-/gm, "$1*")],
])("Kiro's list is read %s", (_, text) => {
  expect(itemsOf(text)).toMatchObject([
    { id: "1", mark: "done", lines: [3, 5], description: expect.stringContaining("_Requirements: 1.1_") },
    { id: "2", mark: "doing", lines: [7, 12], after: [2] },
    { id: "2.1", parent: 1, lines: [8, 11], criteria: ["It fits 40 columns", "It shows the tax"], description: "" },
    { id: "2.2", parent: 1, title: "Test the layout", labels: ["optional"] },
  ]);
});

test("a plan without boxes has its phases, steps and task headings", () => {
  expect(outline(STEPS)).toEqual([
    "Phase 1 Storage (done)",
    "Phase 1 > 1 Add a column (done)",
    "Phase 1 > 2 Fill it (done)",
    "Phase 2 Reading < Phase 1",
    "Phase 2 > Task 3 Switch the till",
  ]);
  expect(itemsOf(STEPS)[4]).toMatchObject({
    description: "Read the new column.\n\n1. Open till.js",
    criteria: ["Totals are whole"],
  });
});

test("plain bullets and headings are tasks only in a file that calls itself a plan", () => {
  const bullets = "## Till\n\n- Round totals\n\n## Done\n\n- Use cents\n\n## Notes\n\n- Ask the bank\n";
  expect(outline(bullets, "TODO.md")).toEqual(["Till", "Till > Round totals", "Use cents (done)"]);
  expect(outline(bullets, "README.md")).toEqual([]);
  expect(outline("# Roadmap\n\n## Gift cards\n\nSoon.\n\n## Stage a sale\n")).toEqual(["Gift cards", "Stage a sale"]);
});

test("a checklist that sums up the phases only ticks them, and numbered headings are their steps", () => {
  const phases = "## Phase 1: Till\n### 1.1 Round\n## Phase 2: Cards\n### Dependencies\nDepends on Phase 1\n";
  expect(outline(phases)).toEqual(["Phase 1 Till", "Phase 1 > 1.1 Round", "Phase 2 Cards < Phase 1"]);
  const summed = `## At a glance\n- [x] Phase 1: Till, in cents\n- [ ] Phase 2: Cards\n${phases}`;
  expect(outline(summed)).toEqual(["Phase 1 Till (done)", "Phase 1 > 1.1 Round (done)", "Phase 2 Cards < Phase 1"]);
});

test("work is not taken for the kind of section that it names", () => {
  const plan = "## Install dependencies\n- [ ] Write acceptance criteria\n  - For the till\n";
  expect(outline(plan)).toEqual(["Install dependencies", "Install dependencies > Write acceptance criteria"]);
});

test("criteria of the whole plan make its title a task", () => {
  expect(itemsOf("# Cards\n\n## Tasks\n\n- [ ] Store\n\n## Definition of done\n\n- [ ] It pays\n")).toMatchObject([
    { title: "Cards", criteria: ["It pays"], after: [1] },
    { title: "Store", parent: 0 },
  ]);
});

test.each([
  ["T001-T002 before T003", [0, 1]],
  ["T001 blocks T003", [0]],
  ["- Store changes before handler changes (T001-T002 before T003)", [0, 1]],
  ["T001 → T002 → T003", [1]],
  ["T003 depends on T001 and T002", [0, 1]],
  ["T003: depends on T001 (not T002), can run in parallel with T002", [0]],
  ["T001-T003 → T002-T003", [0]],
  ["T003 does not depend on T001", []],
  ["| Task | Depends on |\n|---|---|\n| T003 | T002 |", [1]],
])("under Dependencies, %j is read", (statement, stated) => {
  const plan = `- [ ] T001 One\n- [ ] T002 Two\n- [ ] T003 Three\n\n## Dependencies\n\n${statement}\n`;
  expect(itemsOf(plan)[2].stated).toEqual(stated);
});

test("everyday words state no dependency, and a missing one is reported", () => {
  const plan = "1. [ ] One\n2. [ ] Retry after 1 second\n3. [ ] It depends on 2 servers\n4. [ ] Four (after 9)\n";
  const { items, problems } = readPlan(plan, null);
  expect(items.flatMap(({ stated }) => stated)).toEqual([]);
  expect(problems.listed).toMatchObject([{ code: "dangling_link", record: "4" }]);
});

test.each([
  [
    "## Phase 1: Login\n- [ ] T001 Add\n## Phase 2: Release (depends on Phase 1)\n- [ ] T002 Ship",
    "Phase 2 Release < Phase 1",
  ],
  ["## Phase 1: Login\n## Phase 2: Release (depends on Login)", "Phase 2 Release (depends on Login) < Phase 1"],
  ["## Step 2: Code\n## Step 3: Docs (after Step 2)", "Step 3 Docs < Step 2"],
  ["- [ ] T001 Add\n## Later (after T001)\n- [ ] T002 Ship", "T002 Ship < T001"],
  ["## Step 1: Code\n## Step 2: Docs\nRequires Step 1.", "Step 2 Docs < Step 1"],
  ["## Step 1: Code\n## Step 2: Docs\nWrite them. Requires Step 1 to be done.", "Step 2 Docs < Step 1"],
  ["## Step 1: Code\n## Step 2: Docs\nAfter step 1 of the wizard, show help.", "Step 2 Docs"],
  ["- [ ] 3. Code (blocks 4)\n- [ ] 4. Docs", "4 Docs < 3"],
  ["- [ ] 3. Code\n  - Blocks: 4\n- [ ] 4. Docs", "4 Docs < 3"],
  ["- [ ] 1. Schema work\n- [ ] 2. Docs\n  - Depends on: Schema work", "2 Docs < 1"],
  [
    "## Phase 1: Code\n## Phase 2: Polish\n## Dependencies\n- **Polish (Phase 2)**: Depends on all phases complete.",
    "Phase 2 Polish < Phase 1",
  ],
])("in %j, what is stated is a dependency", (plan, line) => {
  expect(outline(plan)).toContain(line);
});

test.each([
  ["Depends on: Schema work", 1],
  ["Blocks: 9", 1],
  ["Depends on: none", 0],
  ["Depends on: N/A", 0],
  ["Requires: a compiler", 0],
])("%j names no task, and gives %i reports", (line, count) => {
  expect(readPlan(`- [ ] 1. Docs\n  - ${line}\n`, null).problems.total).toBe(count);
});

test.each([
  "1. Parse\n2. Test\n3. Ship\n",
  "- Parse\n- Test\n\n## Cards\n\n- Ship\n",
  "## Steps\n\n1. Parse\n2. Test\n",
  "## Phase 1: Till\n\n- Parse\n- Test\n\n## Phase 2: Cards\n\n- Ship\n",
])("a first tick in %j takes no task away", (plan) => {
  const ticked = outline(plan.replace("Parse", "[x] Parse"), "PLAN.md");
  expect(ticked).toEqual(outline(plan, "PLAN.md").map((line) => line.replace("Parse", "Parse (done)")));
});

test.each([
  "1. Parse\n2. Ship\n",
  "## Phase 1: Till\n### 1.1 Parse\n### 1.2 Ship\n",
  "## Phase 1: Till\n1. Parse\n2. Ship\n",
])("a checklist after %j takes no task away", (plan) => {
  const longer = outline(`${plan}\n## Testing\n- [ ] It works\n`, "PLAN.md");
  expect(longer).toEqual([...outline(plan, "PLAN.md"), "Testing", "Testing > It works"]);
});

test("numbered headings are tasks alike, and bullets beside a checklist are detail", () => {
  const plan = "## 2.1 Parse\n## 2.2 Ship\n- [ ] Pack\n## Phase 3: Sell\n- In cents\n\nThen:\n\n- [ ] Bill\n";
  expect(outline(plan)).toEqual(["2.1 Parse", "2.2 Ship", "2.2 > Pack", "Phase 3 Sell", "Phase 3 > Bill"]);
});

test.each([
  ["- [ ] 2. ~~Docs~~", "2 Docs (cancelled)"],
  ["- [ ] T003 [P] ~~Old~~ (not needed)", "T003 Old (not needed) (cancelled)"],
  ["- [ ] ~~4. Gone~~", "4 Gone (cancelled)"],
  ["- [ ] 2. ~~Docs~~ Manual", "2 ~~Docs~~ Manual"],
  ["- [ ] \u001b[31mRed\u001b[0m", "Red"],
  ["\u001b[32m- [x] Green\u001b[0m", "Green (done)"],
])("%j is read as %j", (plan, line) => {
  expect(outline(plan)).toEqual([line]);
});

test("a dependency is reported if it is nobody's", () => {
  const plan = "## Step 1: Code\n## Step 2: Docs\n### Dependencies\nRequires Step 1.\n";
  expect(readPlan(plan, null)).toMatchObject({ items: [{}, { stated: [0] }], problems: { total: 0 } });
  expect(readPlan(plan.replace("###", "##"), null).problems.listed).toMatchObject([{ code: "dangling_link" }]);
});

test("an amount is not an item's number", () => {
  expect(itemsOf("- [ ] 1.5x speed button\n- [ ] 2.5 GB uploads\n- [ ] 2.1a add tests\n")).toMatchObject([
    { id: null, title: "1.5x speed button" },
    { id: null, title: "2.5 GB uploads" },
    { id: "2.1a", title: "add tests" },
  ]);
});

test("a checkpoint is done only after the work before it", () => {
  const plan = "## Phase 1: Till\n- [ ] Round\n### ✅ Checkpoint 1\nDone when: it adds up\n";
  expect(itemsOf(plan)[2].mark).toBe("open");
  expect(itemsOf(plan.replace("[ ]", "[x]"))[2].mark).toBe("done");
});

test("a heading on the status is no task, and one that only repeats its box is not another", () => {
  expect(outline("## Status: on paper\n- [ ] Print\n## Status page\n- [ ] Host\n")).toEqual([
    "Print",
    "Status page",
    "Status page > Host",
  ]);
  expect(outline("## 3. Refunds\nSoon.\n- [ ] 3. Refunds\n- [x] 3.1 In cash\n")).toEqual([
    "3 Refunds",
    "3 > 3.1 In cash (done)",
  ]);
});

test("a sign is a tick among boxes, and an id may have a suffix", () => {
  expect(outline("- [ ] T001-UI [P] Pay\n  - ✅ In cash\n  - [ ] By card\n  - Soon\n")).toEqual([
    "T001-UI Pay",
    "T001-UI > In cash (done)",
    "T001-UI > By card",
  ]);
});

test("beside a checklist, another section's bullets are tasks in a to-do list, and else are reported", () => {
  const plan = "## Till\n- [ ] Round\n## Cards\n- Redeem\n## Notes\n- Ask the bank\n";
  expect(outline(plan, "TODO.md")).toEqual(["Till", "Till > Round", "Cards", "Cards > Redeem"]);
  expect(readPlan(plan, "PLAN.md")).toMatchObject({
    items: [{}, {}],
    problems: { listed: [{ record: "line 3", message: expect.stringContaining('under "Cards" has no boxes') }] },
  });
});

test("the rows of a table with a status are tasks, unless they sum up a checklist", () => {
  const table = `| ID | Task | Status | Depends on | Owner |
|---|---|---|---|---|
| PAY-1 | Store cards | Done | - | |
| PAY-2 | Redeem cards | ⬜ | PAY-1 (done) | Ada |
`;
  expect(outline(table, "PLAN.md")).toEqual(["PAY-1 Store cards (done)", "PAY-2 Redeem cards < PAY-1"]);
  expect(itemsOf(`## Phase 1: Cards\n${table}`)[2]).toMatchObject({
    parent: 0,
    lines: [5, 5],
    description: expect.stringContaining("Owner: Ada"),
  });
  expect(outline(`${table}\n- [ ] Store cards\n`, "PLAN.md")).toEqual(["Store cards"]);
});

/** For each item of `after`, its position in `before`. */
function pairs(before, after) {
  const [old, items] = [before, after].map((text) => itemsOf(text));
  const matched = matchPlan(
    old.map((item, position) => passageOf(item, position, [...old.keys()], null)),
    items,
  );
  return items.map((_, position) => matched.get(position)?.serial ?? null);
}

const list = (...titles) => titles.map((title, at) => `- [ ] T00${at + 1} ${title}\n`).join("");

test.each([
  ["inserted", list("Add a table", "Show totals"), list("Buy paper", "Add a table", "Show totals"), [null, 0, 1]],
  ["reordered and reworded", list("Add a table", "Show totals"), list("Show the total", "Add a table"), [1, 0]],
  [
    "rewritten in place",
    list("One", "Bill by card", "Three"),
    list("One", "Move billing to a bank", "Three"),
    [0, 1, 2],
  ],
  ["retitled above one text", list("One", "Two\n  - In cents"), list("One", "Another\n  - In cents"), [0, 1]],
  ["replaced in place", list("One", "Migrate billing", "Three"), list("One", "Add dark mode", "Three"), [0, null, 2]],
  ["replaced but for the verb", list("One", "Add billing"), list("One", "Add dark mode"), [0, null]],
  ["all replaced", list("One", "Two"), list("Buy paper", "Sell ink"), [null, null]],
  ["done, and replaced", "- [x] Add the user model\n", "- [ ] Add the order model\n", [null]],
  [
    "done, and replaced by its like",
    "- [x] Test the old till on a small screen",
    "- [ ] Test the old till on a wide screen",
    [null],
  ],
  [
    "removed, with its like added elsewhere",
    "- [ ] Export sales as CSV\n- [ ] One\n",
    "- [ ] One\n- [ ] Export sales as PDF\n",
    [1, null],
  ],
  ["moved and spelt right", "- [ ] Print each reciept\n- [ ] One\n", "- [ ] One\n- [ ] Print each receipt\n", [1, 0]],
  [
    "joined by their like",
    list("Export sales as CSV"),
    list("Export sales as PDF", "Export all sales as CSV"),
    [null, 0],
  ],
  ["under a renamed heading", `## Till\n${list("One", "Two")}`, `## Checkout\n${list("One", "Two")}`, [0, 1, 2]],
  [
    "alike under several headings",
    "## Till\n- [ ] Test\n## Cards\n- [ ] Test\n",
    "## Paper\n- [ ] Test\n## Cards\n- [ ] Test\n## Till\n- [ ] Test\n",
    [null, null, 2, 3, 0, 1],
  ],
])("items are told apart when they are %s", (_, before, after, expected) => {
  expect(pairs(before, after)).toEqual(expected);
});
