// Small exports with the columns and spellings of the trackers that write them.

export const ASANA = `Task ID,Created At,Completed At,Last Modified,Name,Section/Column,Assignee,Assignee Email,Start Date,Due Date,Tags,Notes,Projects,Parent task,Blocked By (Dependencies),Blocking (Dependencies)
"1209876543210001",2025-03-01,2025-03-25,2025-03-25,Pick fonts,To do,,,,,,,Shop,,,
"1209876543210002",2025-03-01,,2025-03-02,"Plan, then build",Website,"Lee, Ann",ann@example.test,,2025-04-01,"design,café",Two pages.,Shop,,,
"1209876543210003",2025-03-01,,2025-03-02,Check,,,,,,,,,"Plan, then build",,
"1209876543210004",2025-03-01,,2025-03-02,Launch,To do,,,,,,,Shop,,"Plan, then build,Pick fonts",
"1209876543210005",2025-03-01,,2025-03-02,Ask the bank,Waiting on others,,,,,,,Shop,,,
"1209876543210006",2025-03-01,,2025-03-02,Tips,On hold,,,,,,,Shop,,,
`;

export const TRELLO_CSV = `Card ID,Card Name,Card URL,Card Description,Labels,Members,Due Date,Comment Count,Last Activity Date,List ID,List Name,Board Name,Archived,Due Complete
65e1a0070000000000000001,Round the total,https://trello.com/c/a,Off by a cent.,"Money (green), (red)","ann, bob",,0,2025-03-02T10:00:00.000Z,l1,To Do,Shop,false,false
65e1a0070000000000000002,Old idea,https://trello.com/c/b,,,,,0,2025-03-02T10:00:00.000Z,l1,To Do,Shop,true,false
65e1a0070000000000000003,Use cents,https://trello.com/c/c,,,,2025-03-20T10:00:00.000Z,0,2025-03-02T10:00:00.000Z,l2,Doing,Shop,false,true
65e1a0070000000000000004,Prices,https://trello.com/c/d,,,,,0,2025-03-02T10:00:00.000Z,l3,Done 🎉 (Sprint 3),Shop,false,false
65e1a0070000000000000005,Refunds,https://trello.com/c/e,,,,,0,2025-03-02T10:00:00.000Z,l4,In the shop,Shop,false,false
`;

const card = (idShort, name, idList, more) => ({
  id: `65e1a00700000000000000a${idShort}`,
  idShort,
  name,
  idList,
  closed: false,
  email: "post-to-this-card@example.test",
  ...more,
});

const comment = (text, date) => ({
  type: "commentCard",
  date,
  data: { text, card: { id: card(1).id } },
  memberCreator: { username: "bob" },
});

export const TRELLO = {
  id: "65e1a0000000000000000000",
  name: "Shop",
  closed: false,
  shortLink: "abc",
  actions: [
    comment("Second.", "2025-03-03T10:00:00Z"),
    { type: "updateCard" },
    comment("First.", "2025-03-02T10:00:00Z"),
  ],
  cards: [
    card(1, "Round the total", "l1", {
      desc: "Off by a cent.",
      idMembers: ["m1"],
      labels: [{ name: "Money", color: "green" }],
      customFieldItems: [{ idCustomField: "f1", idValue: "o1" }],
    }),
    card(2, "Old idea", "l1", { closed: true }),
    card(3, "Use cents", "l1", { dueComplete: true }),
    card(4, "Prices", "l2"),
    card(5, "In an old list", "l3"),
    card(6, "Template", "l1", { isTemplate: true }),
  ],
  lists: [
    { id: "l1", name: "To Do", closed: false },
    { id: "l2", name: "Done", closed: false },
    { id: "l3", name: "Backlog", closed: true },
  ],
  members: [{ id: "m1", username: "ann" }],
  checklists: [
    {
      name: "Steps",
      idCard: card(1).id,
      checkItems: [
        { name: "Print", state: "incomplete", pos: 2 },
        { name: "Add", state: "complete", pos: 1 },
      ],
    },
  ],
  customFields: [{ id: "f1", name: "Size", options: [{ id: "o1", value: { text: "Small" } }] }],
};

const at = (day) => `Tue Mar ${day} 2025 10:00:07 GMT+0000 (GMT)`;

export const LINEAR = `ID,Team,Title,Description,Status,Priority,Assignee,Labels,Created,Started,Completed,Canceled,Archived,Parent issue,Blocked by
SH-1,Shop,Round the total,,Scoped,Urgent,ann@example.test,"Bug, Money",${at("04")},,,,,,
SH-2,Shop,Use cents,,Live,No priority,,,${at("04")},,${at(11)},,${at(18)},SH-1,
SH-3,Shop,Tips,,Not for us,Low,,,${at("04")},,,${at(11)},,,
SH-4,Shop,Old idea,,Todo,Low,,,${at("04")},,,,${at(18)},,
SH-5,Shop,Refunds,,Todo,Medium,,,${at("04")},,,,,,"SH-1, SH-2"
`;

const [HEX, PAGES] = ["0123456789abcdef0123456789abcdef", "https://www.notion.so"];

export const NOTION = `Task name,Status,Assignee,Created time,Parent item,Sub-items,Blocked by
"Write copy, in short (v2)",Not started,Ann Lee,"March 1, 2025 9:15 AM",,Proofread (Tasks%20${HEX}/Proofread%20${HEX}.md),
Proofread,Done,,"March 1, 2025 9:16 AM",,,
Ship,Not started,,"March 1, 2025 9:17 AM",,,"Write copy, in short (v2) (${PAGES}/Write-copy-in-short-v2-${HEX}?pvs=21), Proofread (${PAGES}/Proofread-${HEX}?pvs=21)"
Old idea,Archived,,"March 1, 2025 9:18 AM",,,
Tell everyone,Not started,,"March 1, 2025 9:19 AM",Ship (Ship%20${HEX}.md),,../Tasks/Ship%20${HEX}.md
`;

export const AZURE = `ID,Work Item Type,Title,Assigned To,State,Reason,Tags,Created Date,Parent,Blocked,Repro Steps,Acceptance Criteria
"1","Bug","Round the total","Lee, Ann <ann@example.test>","Approved","Approved by the Product Owner","money; till","3/25/2025 9:15:07 AM",,,"<div>Buy <b>two</b> &amp; pay.</div>","<ul><li>Totals are whole</li><li>Refunds too</li></ul>"
"2","Task","Use cents",,"Closed","Completed",,"3/25/2025 9:16:07 AM","1",,,
"3","Task","Tips",,"Removed","Removed from the backlog",,"3/25/2025 9:17:07 AM",,,,
"4","Task","Old idea",,"Closed","Cut",,"3/25/2025 9:18:07 AM",,,,
"5","Task","Refunds",,"To Do","New task",,"3/25/2025 9:19:07 AM",,"Yes",,
`;

export const AZURE_TREE = `ID,Work Item Type,Title 1,Title 2,Title 3,State
"1","Epic","Checkout",,,"New"
"2","Feature",,"Basket",,"Active"
,"Task",,,"Add","Done"
,"Feature",,"Payment",,"New"
,"Task",,,"Add","New"
"6","Epic","Returns",,,"New"
`;

export const restIssue = (number, more) => ({
  url: `https://api.github.com/repos/acme/shop/issues/${number}`,
  html_url: `https://github.com/acme/shop/issues/${number}`,
  id: 1000 + number,
  number,
  title: `Issue ${number}`,
  user: { login: "bob", avatar_url: "https://example.test/bob" },
  labels: [],
  state: "open",
  state_reason: null,
  assignees: [],
  comments: 0,
  created_at: "2025-03-01T10:00:07Z",
  closed_at: null,
  reactions: { total_count: 0 },
  ...more,
});

export const GITHUB_REST = [
  restIssue(1, { assignees: [{ login: "ann" }], comments: 3, type: { name: "Bug" } }),
  restIssue(2, { pull_request: { url: "https://api.github.com/repos/acme/shop/pulls/2" } }),
  restIssue(3, { state: "closed", state_reason: "not_planned", parent_issue_url: restIssue(1).url }),
  restIssue(4, { state: "closed", state_reason: "completed", closed_at: "2025-03-02T10:00:00Z" }),
  restIssue(5, { issue_dependencies_summary: { blocked_by: 1 } }),
  restIssue(6, { labels: [{ name: "status: on hold" }] }),
];
