// Each tracker's export must mean here what it meant there.

import { describe, expect, test } from "vitest";
import {
  BACKLOG,
  BEADS,
  bead,
  edge,
  GITHUB,
  importing,
  jsonLines,
  notesOf,
  problemsOf,
  SHEET,
  TASK_MASTER,
} from "../support/import-samples.ts";
import { refused, team } from "../support/team.ts";
import {
  ASANA,
  AZURE,
  AZURE_TREE,
  GITHUB_REST,
  LINEAR,
  NOTION,
  TRELLO,
  TRELLO_CSV,
} from "../support/tracker-samples.ts";

/** Imports twice, since the second time must add nothing. */
async function imported(content, options) {
  const shop = team();
  const reply = await importing(shop, content, options);
  expect((await importing(shop, content, options)).imported).toBe(0);
  const tasks = await Promise.all(Array.from({ length: reply.imported }, (_, at) => shop.dev.show(`T-${at + 1}`)));
  const summary = ({ status, waits_on }) => (status === "todo" && waits_on.length > 0 ? `after ${waits_on}` : status);
  return { reply, tasks, statuses: tasks.map(summary).join(" | ") };
}

test("Asana finishes a task by its date, and links by names that may hold commas", async () => {
  const { tasks, statuses } = await imported(ASANA, { statuses: ["To do=todo"] });
  expect(statuses).toBe("done | todo | todo | after T-2 | triage | blocked");
  expect(tasks.slice(0, 4)).toMatchObject([
    { handoff: { at: "2025-03-25T00:00:00.000Z" } },
    { assignee: "Lee, Ann", labels: ["café", "design"] },
    { parent: "T-2" },
    { after: ["T-1", "T-2"] },
  ]);
});

test("Trello's CSV has lists, ticks and archived cards", async () => {
  const { tasks, statuses } = await imported(TRELLO_CSV);
  expect(statuses).toBe("todo | cancelled | done | done | triage");
  expect(tasks.slice(0, 2)).toMatchObject([{ labels: ["Money", "red"], assignee: "ann" }, { archived: true }]);
});

test("Trello's JSON has a card's parts beside it", async () => {
  const { reply, tasks, statuses } = await imported(TRELLO);
  expect(reply).toMatchObject({ format: "trello", skipped_because: { not_a_task: 1 } });
  expect(statuses).toBe("todo | cancelled | done | done | cancelled");
  expect(tasks[0]).toMatchObject({
    description: "Off by a cent.\n\n## Steps\n\n- [x] Add\n- [ ] Print",
    assignee: "ann",
    labels: ["Money"],
    created_at: "2024-03-01T09:29:43.000Z",
    origin: { old_id: "#1", fields: [{ name: "Size", value: "Small" }] },
  });
  expect(notesOf(tasks[0]).map(([by, , text]) => `${by} ${text}`)).toEqual([
    "bob (Trello) First.",
    "bob (Trello) Second.",
  ]);
  expect((await imported({ ...TRELLO, closed: true })).reply.statuses).toEqual({ cancelled: 3, done: 2 });
});

test("Linear's dates say how a task ended, whatever its team calls that", async () => {
  const { tasks, statuses } = await imported(LINEAR);
  expect(statuses).toBe("todo | done | cancelled | cancelled | after T-1");
  expect(tasks.slice(0, 2)).toMatchObject([{ priority: 0 }, { parent: "T-1", archived: true }]);
});

test("Notion's relations are titles with addresses or files", async () => {
  const { reply, tasks, statuses } = await imported(NOTION);
  expect(reply.problems).toEqual([]);
  expect(statuses).toBe("todo | done | after T-1 | cancelled | after T-3");
  expect(tasks.map(({ parent }) => parent)).toEqual([null, "T-1", null, null, "T-3"]);
  expect(tasks[2]).toMatchObject({ after: ["T-1", "T-2"], created_at: "2025-03-01T09:17:00.000Z" });
});

test("Azure DevOps has its own states, reasons, names and HTML", async () => {
  const { tasks, statuses } = await imported(AZURE);
  expect(statuses).toBe("todo | done | cancelled | cancelled | blocked");
  expect(tasks.slice(0, 2)).toMatchObject([
    {
      description: "## Repro Steps\n\nBuy **two** & pay.",
      criteria: ["Totals are whole", "Refunds too"],
      assignee: "Lee, Ann",
    },
    { parent: "T-1" },
  ]);
});

test("Azure DevOps' tree has a column of titles for each level", async () => {
  const { tasks } = await imported(AZURE_TREE);
  expect(tasks.map(({ title, parent }) => `${title} ${parent}`).join()).toBe(
    "Checkout null,Basket T-1,Add T-2,Payment T-1,Add T-4,Returns null",
  );
});

test("a tree's columns may come in any order", async () => {
  const { tasks } = await imported("Title 2,Title 1\n,Checkout\nBasket,\n");
  expect(tasks).toMatchObject([{ parent: null }, { title: "Basket", parent: "T-1" }]);
});

test("rows with one id are versions of a task, unless a spreadsheet has rounded it", async () => {
  expect((await imported("id,title,status\n7,Check,open\n7,Check,done\n")).statuses).toBe("done");
  expect((await imported("id,title,status\n1.2E+15,Check,open\n1.2E+15,Check,done\n")).statuses).toBe("todo | done");
});

describe("GitHub's REST API", () => {
  const pages = [GITHUB_REST.slice(0, 2), GITHUB_REST.slice(2)];
  const inRow = (values) => values.map((value) => JSON.stringify(value)).join("");

  test.each([
    ["as one list", GITHUB_REST],
    ["as pages in a row", inRow(pages)],
    ["as a list of pages", pages],
    ["as lines", jsonLines(GITHUB_REST)],
    ["as a search", inRow(pages.map((items) => ({ total_count: 6, incomplete_results: false, items })))],
  ])("gives issues and no pull requests %s", async (_, content) => {
    const { reply, tasks, statuses } = await imported(content);
    expect(reply).toMatchObject({ format: "github", comments: 0, skipped_because: { not_a_task: 1 } });
    expect(reply.notices).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/1 task: the comments/) }),
    );
    expect(statuses).toBe("todo | cancelled | done | blocked | blocked");
    expect(tasks.slice(0, 2)).toMatchObject([
      { assignee: "ann", labels: ["Bug"], created_at: "2025-03-01T10:00:07.000Z" },
      { parent: "T-1" },
    ]);
  });

  test.each([
    [inRow([pages[0], { message: "API rate limit exceeded" }]), /error from GitHub: API rate limit/],
    [inRow(pages).slice(0, -1), /is not JSON/],
  ])("is refused where the pages break off (%#)", async (content, message) => {
    await expect(importing(team(), content)).rejects.toThrow(message);
  });
});

test("what Beads does not offer is not ready", async () => {
  const under = (parent) => ({ dependencies: [edge(parent, "parent-child")] });
  const linked = (...link) => ({ dependencies: [edge(...link)] });
  const expected = [
    ["todo", bead("deploy")],
    ["done", bead("crashed", { status: "closed", close_reason: "It failed." })],
    ["done", bead("worked", { status: "closed" })],
    ["blocked", bead("a", linked("deploy", "conditional-blocks"))],
    ["todo", bead("b", linked("crashed", "conditional-blocks"))],
    ["blocked", bead("c", linked("worked", "conditional-blocks"))],
    ["blocked", bead("later", { defer_until: "2999-01-01T00:00:00Z" })],
    ["blocked", bead("d", under("later"))],
    ["blocked", bead("e", under("d"))],
    ["todo", bead("f", { defer_until: "2020-01-01T00:00:00Z" })],
    ["after T-1", bead("epic", { dependencies: [edge("deploy"), edge("worked")] })],
    ["after T-1", bead("g", under("epic"))],
    ["after T-12", bead("h", linked("epic", "waits-for"))],
    ["blocked", bead("i", { dependencies: [{ ...edge("epic", "waits-for"), metadata: '{"gate":"any-children"}' }] })],
    ["blocked", bead("j", linked("external:till:api"))],
    ["triage", bead("k", { pinned: true })],
    ["triage", bead("l", { issue_type: "gate" })],
    ["after T-19", bead("whole", linked("part"))],
    ["todo", bead("part", under("whole"))],
  ];
  const { statuses, tasks } = await imported(jsonLines(expected.map(([, record]) => record)));
  expect(statuses.split(" | ")).toEqual(expected.map(([status]) => status));
  expect(tasks[3].reason).toBe("It is to be done only if deploy fails.");
});

test("Task Master's subtasks stop with their parents", async () => {
  const subtasks = [{ id: 1, title: "Part", status: "pending" }];
  const tasks = ["deferred", "cancelled", "done"].map((status, id) => ({ id, title: status, status, subtasks }));
  expect((await imported({ tasks })).statuses).toBe("blocked | cancelled | done | blocked | blocked | triage");
});

test.each([
  [
    "Work Item Type,State,Title 1,Title 2,Title 3\nEpic,Removed,A,,\nFeature,New,,B,\nTask,Active,,,C\nEpic,New,D,,\nTask,New,,E,",
    "cancelled | blocked | blocked | todo | todo",
  ],
  [
    "Task ID,Completed At,Name,Section/Column,Parent task\n1,,A,Won't do,\n2,,B,,A\n3,2025-03-25,C,,\n4,,D,To do,C\n5,,E,,D",
    "cancelled | blocked | done | triage | triage",
  ],
  ["title,archived,parent\nA,yes,\nB,no,A", "cancelled | blocked"],
  [
    jsonLines([
      bead("gone", { status: "tombstone" }),
      bead("over", { status: "closed" }),
      ...["gone", "over"].map((parent) => bead(`${parent}.1`, { dependencies: [edge(parent, "parent-child")] })),
    ]),
    "done | blocked | triage",
  ],
])("subtasks stop with their parents in every format (%#)", async (content, expected) => {
  expect((await imported(content, { statuses: ["To do=todo"] })).statuses).toBe(expected);
});

test.each([
  ["Checkbox\nA,Yes\nB,No", "triage | todo"],
  ["Checkbox,Status\nA,Yes,Not started", "triage"],
  ["Sent?,Points\nA,✓,2\nB,,1", "triage | todo"],
  ["Urgent,Done\nA,Yes,No", "todo"],
  [
    "status\nA,Erledigt\nB,✅ Done\nC,Live\nD,50% done\nE,Postponed\nF,Not done",
    "done | done | triage | triage | blocked | todo",
  ],
  ["Progress\nA,Completed\nB,Started", "triage | todo"],
  ["status,archived\nA,open,WAHR\nB,open,FALSCH\nC,open,maybe", "cancelled | todo | triage"],
  ["completed\nA,5 März 2025\nB,not yet", "triage | todo"],
  [
    "Status,Status Category,Resolved\nA,Live,Done,\nB,Scoped,To Do,2025-03-01\nC,Reopened,,2025-03-01",
    "done | todo | todo",
  ],
])("a row is ready only if nothing in it says otherwise (%#)", async (sheet, expected) => {
  expect((await imported(`title,${sheet}`)).statuses).toBe(expected);
});

test("a name that several tasks have, or none, is reported", async () => {
  const { reply, tasks } = await imported(
    'Name,Parent task,Blocked by\nTest,,\nTest,,None\nRun,Test,\nShip,,"Test, Legal"\n',
  );
  expect(problemsOf(reply)).toEqual(["dangling_link row 5", "duplicate_id row 4", "duplicate_id row 5"]);
  expect(tasks.slice(2)).toMatchObject([
    { parent: "T-2" },
    { after: ["T-1", "T-2"], origin: { fields: [{ name: "missing dependency", value: "Legal" }] } },
  ]);
});

test.each([
  "Basket: keep the order",
  "[Bug] Till: wrong",
  '"Tips": later',
  "`vouch`: ship",
  "Next:",
  "[WIP]",
  "Fix issue #12 now",
  "#12 again",
  "&c in names",
  "> 5 items",
])("a title of Backlog.md needs no quotes: %s", async (title) => {
  const { dev } = team({ "backlog/tasks/a.md": `---\nid: A-1\ntitle: ${title}\nstatus: Done\n---\n` });
  await dev.call("import_tasks", { path: "." });
  expect(await dev.show("A-1")).toMatchObject({ title, status: "done" });
});

test.each([`"Fix #12" # a comment`, ">-\n  Fix\n  #12"])(
  "Backlog.md's YAML is still read as YAML: %j",
  async (title) => {
    const front = `id: A-1\ntitle: ${title}\nstatus: Done # at last\nmilestone: Sprint #3`;
    const { dev } = team({ "backlog/tasks/a.md": `---\n${front}\n---\n` });
    await dev.call("import_tasks", { path: "." });
    expect(await dev.show("A-1")).toMatchObject({
      title: "Fix #12",
      status: "done",
      origin: { fields: [{ value: "Sprint #3" }] },
    });
  },
);

describe("conflict markers", () => {
  const conflict = (text, at) => {
    const lines = text.split("\n");
    return lines
      .toSpliced(at, 1, "<<<<<<< HEAD", lines[at], "=======", lines[at], ">>>>>>> 1a2b (Add, and round)")
      .join("\n");
  };
  const pretty = (value) => JSON.stringify(value, null, 2);
  const expectRefusal = async (call, place) =>
    expect((await refused(call, "invalid_input")).message).toContain(`${place}, is the marker of a merge conflict`);

  test.each(
    Object.entries({
      BEADS,
      ASANA,
      GitHub: pretty(GITHUB),
      Trello: pretty(TRELLO),
      TaskMaster: pretty({ tasks: TASK_MASTER }),
    }),
  )("are refused by name in %s", async (_, text) => {
    const shop = team();
    for (const at of [0, 1, 3]) await expectRefusal(importing(shop, conflict(text, at)), ` ${at + 1}`);
    expect(await shop.dev.list()).toEqual([]);
  });

  test.each([
    ["backlog/config.yml", 0],
    ["backlog/drafts/draft-7 - Tips.md", 0],
    ["backlog/drafts/draft-7 - Tips.md", 3],
    ["backlog/completed/shop-7.1 - Cents.md", 8],
  ])("are refused by name in %s, after %i lines", async (path, at) => {
    const { dev } = team({ ...BACKLOG, [path]: conflict(BACKLOG[path], at) });
    await expectRefusal(
      dev.call("import_tasks", { path: "backlog" }),
      `${path.slice("backlog/".length)}, line ${at + 1}`,
    );
  });

  test("are refused by name in a cell of several lines", async () => {
    await expectRefusal(importing(team(), conflict(SHEET, 2)), "row 5");
  });

  test("stay text where a task quotes them", async () => {
    const quote = `\`\`\`\n${conflict("cents", 0)}\n\`\`\``;
    expect((await imported(`title,description\n<<<<<<< is in the readme,"${quote}"\n`)).tasks[0].description).toBe(
      quote,
    );
    const { dev } = team({ "backlog/tasks/a.md": `---\nid: A-1\ntitle: Merge\n---\n${quote}\n` });
    await dev.call("import_tasks", { path: "." });
    expect((await dev.show("A-1")).description).toBe(quote);
  });
});
