// Small backlogs in each format, and the ways to look at what came of them.

export const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join("\n")}\n`;

export const bead = (id, more) => ({
  id,
  title: `Bead ${id}`,
  priority: 2,
  created_at: "2025-03-01T10:00:00Z",
  updated_at: "2025-03-02T10:00:00Z",
  ...more,
});

export const edge = (depends_on_id, type = "blocks") => ({ depends_on_id, type });

export const BEADS = jsonLines([
  bead("shop-a1.1", {
    title: "Round the café's total",
    description: "It is off by a cent.",
    design: "Use integers.",
    acceptance_criteria: "- [x] Totals are whole\n- [ ] Refunds\n  are whole too",
    status: "in_progress",
    priority: 0,
    issue_type: "bug",
    labels: ["money"],
    assignee: "ann",
    created_by: "bob",
    created_at: "2025-03-01T12:00:05.123456789+02:00",
    estimated_minutes: 30,
    dependencies: [edge("shop-a1", "parent_child"), edge("shop-b2"), edge("shop-gone"), edge("shop-a1", "related")],
    comments: [{ id: 1, author: "dev", text: "Seen on @ann's till.", created_at: "2025-03-01T11:00:00Z" }],
  }),
  bead("shop-a1", { issue_type: "epic", status: "deferred" }),
  bead("shop-b2", {
    status: "closed",
    closed_at: "2025-03-03T10:00:00Z",
    close_reason: "Shipped.",
    acceptance_criteria: "It is quick",
  }),
  bead("shop-gone", { status: "tombstone" }),
  bead("shop-w", { ephemeral: true }),
  { _type: "memory", key: "tip", value: "Mind the cents" },
]);

const markdown = (front, body = "") => `---\n${front}\n---\n\n${body}`;

export const BACKLOG = {
  "backlog/config.yml": 'statuses: ["Inbox", "QA", "Live"]\ntask_prefix: "shop"\n',
  "backlog/milestones/m-1 - Launch.md": markdown("id: m-1\ntitle: Launch"),
  "backlog/tasks/readme.md": "Tasks live here.\n",
  "backlog/tasks/shop-07 - Till.md": markdown("id: SHOP-07\ntitle: Till\nstatus: Live\nassignee: @bob"),
  "backlog/tasks/shop-7.10 - Totals.md": markdown(
    `id: SHOP-7.10
title: >-
  Round the
  totals
status: Inbox
assignee: [@ann, "@bob"]
created_date: 2025-03-01 10:30
priority: high
milestone: m-1
parent_task_id: 7
dependencies:
  - task-7.1
onStatusChange: touch ran`,
    `## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Off by a cent.

## Comments

Not these.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 Totals are whole
- [x] #2 Refunds too
<!-- AC:END -->

## Root Cause

Floats.

## Comments

<!-- COMMENTS:BEGIN -->
author: @ann
created: 2025-03-02 09:00
---
Above
---
and below a rule.
---

author: @bob
created: 2025-03-02 09:30
---
Agreed.
---
<!-- COMMENTS:END -->
`,
  ),
  "backlog/completed/shop-7.1 - Cents.md": markdown(
    "id: SHOP-7.1\ntitle: Cents\nstatus: Done",
    "## Final Summary\n\nIn cents.",
  ),
  "backlog/drafts/draft-7 - Tips.md": markdown("id: DRAFT-7\ntitle: Tips\nstatus: Draft"),
  "backlog/archive/tasks/shop-7.1 - Old.md": markdown("id: SHOP-7.1\ntitle: Old idea\nstatus: Inbox"),
};

export const TASK_MASTER = [
  {
    id: 1,
    title: "Till",
    description: "Build it.",
    details:
      "In cents.\n<info added on 2025-03-02T09:00:00.000Z>\nHalf way.\n</info added on 2025-03-02T09:00:00.000Z>",
    testStrategy: "Add up a basket.",
    status: "pending",
    priority: "high",
    dependencies: ["2"],
    subtasks: [
      { id: 1, title: "Add", status: "done", parentId: "undefined", testStrategy: null },
      { id: 2, title: "Round", status: "review", dependencies: [1, "1.10"], acceptanceCriteria: "- Whole" },
      { id: 10, title: "Print", status: "cancelled" },
    ],
  },
  { id: "2", title: "Prices", status: "done", complexity: 3 },
];

const url = (number, repository = "acme/shop") => `https://github.com/${repository}/issues/${number}`;

export const GITHUB = [
  {
    number: 41,
    url: url(41),
    title: "Round the total",
    body: "Off by\r\na cent.",
    state: "OPEN",
    stateReason: "",
    author: { login: "bob", is_bot: false },
    assignees: [{ login: "ann", name: "Ann" }],
    labels: [{ name: "priority: high", color: "f00" }],
    milestone: { number: 1, title: "Launch" },
    createdAt: "2025-03-01T10:00:07Z",
    closedAt: null,
    comments: [{ author: { login: "cy" }, body: "Me too.", createdAt: "2025-03-02T10:00:00Z" }],
    blockedBy: {
      nodes: [
        { number: 40, url: url(40) },
        { number: 39, url: url(39, "acme/till") },
      ],
      totalCount: 2,
    },
  },
  {
    number: 40,
    url: url(40),
    title: "Cents",
    state: "CLOSED",
    stateReason: "COMPLETED",
    subIssues: { nodes: [{ number: 39, url: url(39) }] },
  },
  { number: 39, url: url(39), title: "Tips", state: "CLOSED", stateReason: "NOT_PLANNED" },
];

export const SHEET = `id,title,status,priority,labels,assignee,after,created,description,cost
A-1,Round the café’s total,To Do,High,"money, till",ann,A-2,2025-03-01,"Off by
a cent.",3
A-2,Use cents,Done,P3,,,,2025-02-25,,
`;

/** Writes the file, and imports it as `member`. */
export function importing({ box, dev }, content, { member = dev, path = "tmp/backlog", ...options } = {}) {
  box.write(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2));
  return member.call("import_tasks", { path, ...options });
}

export const problemsOf = ({ problems }) => problems.map(({ code, record }) => `${code} ${record}`).sort();

export const notesOf = ({ story }) =>
  story.flatMap(({ type, by, at, text }) => (type === "noted" ? [[by, at, text]] : []));
