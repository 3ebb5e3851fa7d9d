import { describe, expect, test } from "vitest";
import { parseDate } from "../../src/checkout/import/dates.ts";
import {
  BACKLOG,
  BEADS,
  bead,
  GITHUB,
  importing,
  jsonLines,
  notesOf,
  problemsOf,
  SHEET,
  TASK_MASTER,
} from "../support/import-samples.ts";
import { PROJECT } from "../support/sandbox.ts";
import { refused, team } from "../support/team.ts";

describe("Backlog.md", () => {
  test.each(["backlog", ".", "backlog/tasks"])("is found from %s", async (path) => {
    const { dev } = team({ ...PROJECT, ...BACKLOG });
    expect(await dev.call("import_tasks", { path })).toMatchObject({
      format: "backlog",
      imported: 5,
      skipped_because: { not_a_task: 1 },
    });
  });

  test("keeps what its files say, and runs none of it", async () => {
    const { dev, box } = team({ ...PROJECT, ...BACKLOG });
    const reply = await dev.call("import_tasks", { path: "backlog" });
    expect(problemsOf(reply)).toEqual(["duplicate_id SHOP-7.1", "not_ready SHOP-7.10", "over_limit SHOP-7.10"]);
    const task = await dev.show("shop-7.10");
    expect(task).toMatchObject({
      title: "Round the totals",
      description: "Off by a cent.\n\n## Comments\n\nNot these.\n\n## Root Cause\n\nFloats.",
      status: "triage",
      priority: 1,
      assignee: "ann",
      criteria: ["Totals are whole", "Refunds too"],
      parent: "T-1",
      after: ["T-3"],
      created_at: "2025-03-01T10:30:00.000Z",
    });
    expect(task.origin.fields).toEqual([
      { name: "milestone", value: "Launch" },
      { name: "ticked criteria", value: "2" },
      { name: "onStatusChange", value: "touch ran" },
      { name: "other assignees", value: "@bob" },
    ]);
    expect(notesOf(task)).toEqual([
      ["ann (Backlog.md)", "2025-03-02T09:00:00.000Z", "Above\n---\nand below a rule."],
      ["bob (Backlog.md)", "2025-03-02T09:30:00.000Z", "Agreed."],
    ]);
    expect(await dev.show("SHOP-07")).toMatchObject({ status: "done", assignee: "bob" });
    expect(await dev.show("SHOP-7.1")).toMatchObject({ title: "Cents", handoff: { what: "In cents." } });
    expect(await dev.show("DRAFT-7")).toMatchObject({ status: "triage" });
    expect(await dev.show("T-5")).toMatchObject({ status: "cancelled", archived: true });
    expect(box.has("ran")).toBe(false);
  });

  test("front matter that does not parse is refused, with its file", async () => {
    const { dev } = team({ "backlog/tasks/a.md": "---\nid: A-1\ntitle: Fix\nlabels: [a\n---\n" });
    const error = await refused(dev.call("import_tasks", { path: "." }), "invalid_input");
    expect(error.message).toContain("tasks/a.md is not YAML");
  });

  test("a project with two trackers is asked to name one", async () => {
    const { dev } = team({ ...BACKLOG, ".beads/issues.jsonl": BEADS });
    const error = await refused(dev.call("import_tasks", { path: "." }), "invalid_input");
    expect(error.hint).toBe("Name one of: .beads/issues.jsonl, backlog");
  });
});

describe("Task Master", () => {
  test.each([
    ["legacy", { meta: {}, tasks: TASK_MASTER }],
    ["tagged", { master: { tasks: TASK_MASTER, metadata: { tags: ["master"] } } }],
  ])("the %s shape gives tasks and subtasks", async (_, document) => {
    const shop = team();
    expect(await importing(shop, document)).toMatchObject({ format: "taskmaster", imported: 5, problems: [] });
    const task = await shop.dev.show("#1");
    expect(task).toMatchObject({
      id: "T-1",
      description: "Build it.\n\n## Details\n\nIn cents.\n\n## Test strategy\n\nAdd up a basket.",
      after: ["T-2"],
    });
    expect(notesOf(task)).toEqual([["someone (Task Master)", "2025-03-02T09:00:00.000Z", "Half way."]]);
    expect(await shop.dev.show("1.2")).toMatchObject({
      status: "review",
      priority: 1,
      parent: "T-1",
      after: ["T-3", "T-5"],
      criteria: ["Whole"],
    });
  });

  test("each tag numbers for itself", async () => {
    const shop = team();
    await importing(shop, { next: { tasks: TASK_MASTER }, later: { tasks: TASK_MASTER } });
    expect(await shop.dev.show("later/1")).toMatchObject({ id: "T-3", after: ["T-4"], labels: ["later"] });
    await refused(shop.dev.show("1.2"), "ambiguous_task");
  });
});

test("GitHub's issues keep their people and links, and another repository's number is not taken for one here", async () => {
  const shop = team();
  const reply = await importing(shop, GITHUB);
  expect(reply.problems).toMatchObject([{ code: "dangling_link", message: expect.stringContaining("acme/till#39") }]);
  const task = await shop.dev.show("#41");
  expect(task).toMatchObject({ description: "Off by\na cent.", priority: 1, assignee: "ann", after: ["T-2"] });
  expect(task.story[0]).toMatchObject({ type: "created", by: "bob (GitHub)", at: "2025-03-01T10:00:07.000Z" });
  expect(notesOf(task)).toEqual([["cy (GitHub)", "2025-03-02T10:00:00.000Z", "Me too."]]);
  expect(await shop.dev.show("39")).toMatchObject({ id: "T-3", status: "cancelled", parent: "T-2" });
});

test("Beads' issues are the same as one JSON list", async () => {
  const shop = team();
  await importing(shop, BEADS);
  const list = `[${BEADS.trim().replaceAll("\n", ",")}]`;
  expect(await importing(shop, list)).toMatchObject({ format: "beads", skipped_because: { already_imported: 3 } });
});

describe("a sheet", () => {
  const delimited = (mark) => SHEET.replace(/,(?! till)/g, mark);

  test.each([
    ["as it is", SHEET],
    ["with a byte-order mark and CRLF", `\ufeff${SHEET.replaceAll("\n", "\r\n")}`],
    ["in UTF-16, with tabs", Buffer.from(`\ufeff${delimited("\t")}`, "utf16le")],
    [
      "with semicolons",
      `sep=;
${delimited(";")}`,
    ],
    ["with a title, blank rows and capitals", `Tasks, by name\n\n${SHEET.replace("id,title", " ID ,TITLE")},,,\n\n`],
    ["in a code fence", `\`\`\`csv\n${SHEET}\`\`\`\n`],
    ["with the day first", SHEET.replace("2025-03-01", "1/3/2025").replace("2025-02-25", "25/2/2025")],
  ])("reads the same %s", async (_, content) => {
    const shop = team();
    expect(await importing(shop, content)).toMatchObject({ format: "csv", imported: 2, skipped: 0, problems: [] });
    expect(await shop.dev.show("a-1")).toMatchObject({
      title: "Round the café’s total",
      description: "Off by\na cent.",
      priority: 1,
      labels: ["money", "till"],
      after: ["T-2"],
      waits_on: [],
      created_at: "2025-03-01T00:00:00.000Z",
      origin: { fields: [{ name: "cost", value: "3" }] },
    });
  });

  test("an ambiguous date is refused until an option settles it", async () => {
    const [shop, sheet] = [team(), "title,created\nRound,01/02/2024\n"];
    const error = await refused(importing(shop, sheet), "invalid_input");
    expect(error).toMatchObject({ message: expect.stringMatching(/"01\/02\/2024" \(row 2\) is ambiguous/) });
    expect(error.hint).toContain("--date-order dmy");
    await importing(shop, sheet, { date_order: "mdy" });
    expect((await shop.dev.show("T-1")).created_at).toBe("2024-01-02T00:00:00.000Z");
  });

  test("Jira's repeats its columns, and links parents by a second id", async () => {
    const shop = team();
    const reply = await importing(
      shop,
      `Summary,Issue key,Issue id,Status,Resolution,Labels,Labels,Parent,Comment,Outward issue link (Blocks)
Till,SH-1,10001,In QA,,a,b,,12/Mar/24 3:45 PM;ann;Fine; go on,SH-2
Tips,SH-2,10002,Done,Won't Do,,,10001,,
`,
      { statuses: ["in qa=review"] },
    );
    expect(reply.problems).toEqual([]);
    const task = await shop.dev.show("SH-1");
    expect(task).toMatchObject({ status: "review", labels: ["a", "b"], blocks: ["T-2"] });
    expect(notesOf(task)).toEqual([["ann (CSV)", "2024-03-12T15:45:00.000Z", "Fine; go on"]]);
    expect(await shop.dev.show("SH-2")).toMatchObject({ status: "cancelled", reason: "Won't Do", parent: "T-1" });
  });

  test("Vouch's own loses the apostrophes that guard its cells, and its verdicts", async () => {
    const shop = team();
    await importing(
      shop,
      `id,title,status,after,criteria,description,verdict
T-8,'=SUM(A1),done,,"Whole\nQuick",'- a list,verified
T-9,'tis plain,todo,T-8,,,unverified
`,
    );
    expect(await shop.dev.show("#T-8")).toMatchObject({
      title: "=SUM(A1)",
      description: "- a list",
      criteria: ["Whole", "Quick"],
      verdict: "unverified",
    });
    expect(await shop.dev.show("T-2")).toMatchObject({ title: "'tis plain", after: ["T-1"] });
  });
});

test.each([
  ["", /is empty/],
  ["PK\u0003\u0004\0\0", /is not text/],
  ["colour,size\nred,3\n", /no column of titles/],
  ["ID,Status,Priority,Due\n1,todo,high,2024-03-15\n2,done,low,2024-04-20\n", /no column of titles/],
  ['title\nOne\n"Two\n', /from row 3/],
  [`${BEADS}<<<<<<< HEAD\n`, /line 7, is the marker of a merge conflict/],
  [`${BEADS}{"id":"x","title":`, /line 7, is not JSON/],
  ['{"tasks":[{"id":1,"title":"Cut"},', /is not JSON/],
  ['[{"name":"shop"}]', /Item 1 .* is no GitHub issue/],
  [`// tasks\n${BEADS}`, /a comment or a code fence/],
  [`{"id":"x","title":"Deep","metadata":${"[".repeat(100)}${"]".repeat(100)}}`, /nested deeper/],
  ['{\n"name":"shop"}', /JSON in no format/],
])("a broken file is refused whole, with its cause (%#)", async (content, message) => {
  const shop = team();
  expect((await refused(importing(shop, content), "invalid_input")).message).toMatch(message);
  expect(await shop.dev.list()).toEqual([]);
});

test.each([
  ["2024-03-05 14:30:00 +0100", "2024-03-05T13:30"],
  ["2024/3/5", "2024-03-05T00:00"],
  ["5.3.2024 14:30", "2024-03-05T14:30"],
  ["3/25/24 12:05 AM", "2024-03-25T00:05"],
  ["March 5th, 2024 at 2:30 pm", "2024-03-05T14:30"],
  ["Tue Mar 05 2024 14:30:00 GMT-0500 (Eastern Standard Time)", "2024-03-05T19:30"],
  ["45356.5", "2024-03-05T12:00"],
  ["1709649000", "2024-03-05T14:30"],
  ["30/2/2024", undefined],
  ["March 2024", undefined],
  ["0001-01-01T00:00:00Z", undefined],
])("the date %s is %s", (text, expected) => {
  expect(parseDate(text, undefined)).toBe(expected && Date.parse(`${expected}Z`));
});

const noticesOf = ({ notices }) => notices.flatMap(({ code, message }) => (code === "NOT_IMPORTED" ? message : []));

describe("what lies within a part of a record is kept or reported", () => {
  test("of Beads' links and comments", async () => {
    const shop = team();
    const dependencies = [
      { issue_id: "c", depends_on_id: "a", created_by: "ann", metadata: '{"gate":"any"}' },
      { issue_id: "c", depends_on_id: "b", metadata: "{}", thread_id: "" },
    ];
    const comments = [{ id: 1, issue_id: "c", text: "Hm.", pinned: true }];
    const reply = await importing(shop, jsonLines([bead("a"), bead("b"), bead("c", { dependencies, comments })]));
    expect(noticesOf(reply)).toEqual(["Left behind, of 1 task: who made each link, and when."]);
    expect((await shop.dev.show("T-3")).origin.fields).toEqual([
      { name: "comment pinned", value: "1: true" },
      { name: "link metadata", value: 'a: {"gate":"any"}' },
    ]);
  });

  test("of GitHub's comments, labels and milestones", async () => {
    const shop = team();
    const comments = [{ body: "Yes", url: "u", isMinimized: false, reactionGroups: [{ content: "EYES" }] }];
    const [labels, milestone] = [[{ name: "bug", color: "f00" }], { title: "Launch", dueOn: "2025-04-01" }];
    const reply = await importing(shop, [{ number: 1, title: "Tips", state: "OPEN", comments, labels, milestone }]);
    expect(noticesOf(reply)).toEqual([expect.stringContaining("comment's address"), expect.stringContaining("labels")]);
    expect((await shop.dev.show("T-1")).origin.fields).toEqual([
      { name: "milestone", value: "Launch" },
      { name: "milestone dueOn", value: "Launch: 2025-04-01" },
      { name: "comment reactionGroups", value: '1: [{"content":"EYES"}]' },
    ]);
  });

  test.each([
    ["loop.metadata", (tasks, metadata) => ({ loop: { tasks, metadata }, bare: { tasks: [], metadata: {} } })],
    ["meta.description", (tasks, meta) => ({ meta, tasks })],
    ["project", (tasks) => ({ tasks, project: "Shop", empty: "", none: null })],
    ["loop.owners", (tasks) => ({ loop: { tasks, owners: [{}, { name: "ann" }] } })],
    ["keyed.tasks", (tasks) => ({ loop: { tasks }, keyed: { tasks: { 1: tasks[0] } } })],
  ])("of Task Master's %s", async (path, file) => {
    const reply = await importing(team(), file([{ id: 1, title: "Tips", metadata: { a: 1 } }], { description: "All" }));
    expect(noticesOf(reply)).toEqual([`Left behind, as it is in no list of tasks: "${path}".`]);
    expect(reply.other_fields).toEqual([{ name: "metadata", tasks: 1 }]);
  });
});

test("a row is done only by a tick or a date, and not where it was given up", async () => {
  const shop = team();
  const rows = ["A,,not yet", "B,,50%", "C,,2025-03-01", "D,,Completed", "E,Won't fix,true"];
  await importing(shop, `title,status,done\n${rows.join("\n")}`);
  const tasks = await Promise.all(rows.map((_, index) => shop.dev.show(`T-${index + 1}`)));
  expect(tasks.map(({ status }) => status)).toEqual(["todo", "todo", "done", "done", "cancelled"]);
});

test("a date does not finish a row that says it is not done", async () => {
  const shop = team();
  await importing(shop, "title,done,finished\nA,no,2025-03-01\nB,not yet,2025-03-01\nC,-,2025-03-01\nD,,2025-03-01");
  const tasks = await Promise.all([1, 2, 3, 4].map((number) => shop.dev.show(`T-${number}`)));
  expect(tasks.map(({ status }) => status)).toEqual(["todo", "todo", "done", "done"]);
});

test("restricted rows are refused until their importer says who reads them", async () => {
  const shop = team();
  const sheet = "title,Group,classification\nA,,public\nB,hr,internal\nC,,secret\n";
  await expect(importing(shop, sheet)).rejects.toMatchObject({
    hint: expect.stringContaining("--group hr --classification secret"),
  });
  await expect(importing(shop, sheet, { classification: "secret" })).rejects.toThrow(/restricted \(group "hr"\)/);
  await importing(shop, sheet, { group: "none", classification: "secret" });
  expect(await shop.dev.show("T-3")).toMatchObject({ classification: "secret" });
});

test("a SQLite backup is told from a workbook", async () => {
  await expect(importing(team(), "SQLite format 3\0")).rejects.toThrow(/is a SQLite database/);
});
