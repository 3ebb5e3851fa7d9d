import { expect, test } from "vitest";
import { allPages, codesOf, onBothDatabases, refused } from "../support/team.ts";

const TEXTS = [
  "Déploiement à Zürich, STRAßE 5",
  "東京都のデータベースを移行する",
  "京都に行く。한국어 검색",
  "Call parse_query in src/ledger/search.ts",
  "query parse, src search",
  "Ｆｕｌｌ width ﬁle 🚀 naïve cafe\u0301",
  "dev only AND NEAR(a, b) OR title:x 50% it's",
  "only dev",
  `${"filler ".repeat(2500)}far apart`,
  "Привет, МИР, مَرْحَبًا שָׁלוֹם",
];

/** Each query with the messages that it must find, newest first. */
const EXPECTED = {
  "deploiement zurich": [1],
  "DÉPLOIEMENT strasse": [1],
  京都: [3, 2],
  東京: [2],
  データベース: [2],
  テータ: [],
  都京: [],
  한국: [3],
  "مرحبا שלום": [10],
  parse_query: [4],
  "parse query": [5, 4],
  "src/ledger/search.ts": [4],
  "ledger/search": [4],
  "src/search": [5],
  "full file 🚀 naive café": [6],
  '"dev only"': [7],
  "“only dev”": [8],
  "dev only": [8, 7],
  'dev -"dev only"': [8],
  "zurich|мир|nothing": [10, 1],
  "zurich | 東京 -strasse": [2],
  "pars* -call": [5],
  '"call pars"*': [4],
  "AND NEAR(a, OR": [7],
  "dev OR zurich": [],
  '"title:x" 50% it\'s': [7],
  "' & !x:* ); drop table words; --": [],
  '"far apart"': [9],
  '"apart far"': [],
};

onBothDatabases("search", (makeTeam) => {
  test("words, phrases, accents, scripts without spaces, identifiers and paths", async () => {
    const { dev } = await makeTeam();
    for (const text of TEXTS) await dev.say(text);
    const found = {};
    for (const q of Object.keys(EXPECTED))
      found[q] = (await dev.find(q, { kind: "message" })).map((id) => Number(id.slice(4)));
    expect(found).toEqual(EXPECTED);

    await dev.call("write_file", { path: "long.txt", content: `${"a b\n".repeat(20_000)}needle in hay\n` });
    expect((await dev.call("search", { q: '"needle in hay"' })).items).toMatchObject([
      { id: "asset:1", text: "long.txt", match: { line: 20_001 } },
    ]);
    const distinct = Array.from({ length: 12_000 }, (_, index) => `${"w".repeat(90)}${index}`);
    expect(codesOf(await dev.call("write_file", { path: "huge.txt", content: distinct.join(" ") }))).toEqual([
      "PARTLY_INDEXED",
    ]);
    expect([await dev.find(distinct[10]), await dev.find(distinct.at(-1))]).toEqual([["asset:2"], []]);
    await dev.add("Ends with alpha", { description: "Beta begins" });
    expect([await dev.find("alpha beta"), await dev.find('"alpha beta"')]).toEqual([["T-1"], []]);
  });

  test("every qualifier, as a word and as a field, and every hit opens", async () => {
    const { dev, one, two, member, pass } = await makeTeam();
    const seated = member({ agent: "claude", session: "abc-123" });
    const trail = (link_or_id) => ({ refs: [{ verb: "opens", link_or_id }] });
    await dev.add("Old", { assignee: "agent-1", labels: ["api"], trail: trail("src/db/pool.rs") });
    pass(3 * 24 * 60);
    await one.add("Provider", {
      contracts: [
        { name: "rust:crate::db::open", side: "provides", op: "add", state: "draft" },
        { name: "rust:crate::net::get", side: "consumes" },
      ],
    });
    await one.add("Consumer", {
      assignee: "agent-2",
      contracts: [{ name: "rust:crate::db::open", side: "consumes", op: "change" }],
    });
    await two.call("accept_task", { task: "T-3" });
    await one.start("T-2");
    await one.done("T-2", { handoff_notes: "Pooled it", trail: trail("0123456789abcdef0123") });
    await two.start("T-3");
    await two.move("T-3", "blocked", "Waiting for keys");
    await dev.note("Why?", { task: "T-3", mentions: ["agent-1", "agent-2"] });
    await one.note("Because", { note_id: "note:1" });
    await one.note("Use pools", { kind: "decision" });
    await one.note("Use one pool", { replaces: "note:3" });
    await one.call("write_file", { path: "audits/2026/q1.md", content: "audit" });
    await one.call("write_file", { path: "audits-old.md", content: "audit" });
    await seated.call("join_space", { name: "release" });
    await two.say("Ready?", { mentions: ["release"], attachments: ["asset:1"] });
    await seated.say("Yes", { reply_to: "msg:1" });
    await dev.say("Oops", { attachments: ["T-1"] });
    await dev.call("retire_source", { id: "msg:3", reason: "Wrong room" });
    await dev.call("read", { id: "T-3", view: "feed" });

    const expected = {
      "from:me": ["note:1", "T-1"],
      "from:@agent-2": ["msg:1"],
      "from:session:4": ["msg:2"],
      "from:release": ["msg:2"],
      "from:my-agent kind:task": ["T-3", "T-2"],
      "to:agent-1": ["note:1"],
      "to:session:4": ["msg:1"],
      "to:agent-1 is:unanswered": [],
      "to:agent-2 is:unanswered": ["note:1"],
      "in:T-3": ["note:2", "note:1", "T-3"],
      "in:msg:2": ["msg:2", "msg:1"],
      "in:audits/": ["asset:1"],
      "in:audits-old.md": ["asset:2"],
      "kind:decision,reply": ["msg:2", "note:4", "note:3"],
      "is:open": ["T-3", "T-1"],
      "is:done": ["T-2"],
      "is:unverified": ["T-2"],
      "is:verified": [],
      "is:superseded": ["note:3"],
      "is:pending": ["T-1"],
      "is:accepted": ["T-3"],
      "is:replaced": ["note:3"],
      "is:deleted": ["msg:3"],
      "is:unread kind:note,task": ["T-2"],
      "has:attachment": ["msg:1"],
      "has:file": ["msg:1"],
      "has:refs": ["T-2", "T-1"],
      "has:replies": ["msg:1", "note:1", "T-3"],
      "has:mention": ["msg:1", "note:1"],
      "ref:0123456": ["T-2"],
      "ref:src/db/": ["T-1"],
      "ref:src/db": [],
      "owner:agent-1": ["T-2", "T-1"],
      "owner:agent-2 status:blocked": ["T-3"],
      "creator:agent-1": ["T-3", "T-2"],
      "label:api": ["T-1"],
      "before:2d": ["T-1"],
      "after:6h kind:task": ["T-3", "T-2"],
      "before:2026-01-02": ["T-1"],
      [`before:${Date.UTC(2026, 0, 1) + 1}`]: ["T-1"],
      "name:rust:crate::db::*": ["T-3", "T-2"],
      "name:rust:crate::db::* side:consumes": ["T-3"],
      "name:rust:crate::db": [],
      "op:add state:draft": ["T-2"],
    };
    const [asWords, asFields] = [{}, {}];
    for (const q of Object.keys(expected)) {
      asWords[q] = await dev.find(q);
      asFields[q] = await dev.find(undefined, Object.fromEntries(q.split(" ").map((term) => term.split(/:(.*)/s, 2))));
    }
    expect(asWords).toEqual(expected);
    expect(asFields).toEqual(expected);

    expect(await dev.find("kind:decision -is:replaced -from:me")).toEqual(["note:4"]);
    expect([await dev.find("pooled"), await dev.find("keys"), await dev.find("oops")]).toEqual([["T-2"], ["T-3"], []]);
    for (const text of ["release", "claude", "abc-123", "session:4"])
      expect(await dev.find(undefined, { kind: "session", text })).toEqual(["session:4"]);
    for (const id of [...(await dev.find("after:9d")), "session:4", "msg:3"]) expect((await dev.show(id)).id).toBe(id);

    expect((await dev.call("search", { q: "because|why|yes", output: "threads" })).items).toMatchObject([
      { id: "msg:1", hits: 1, latest: "msg:2" },
      { id: "T-3", hits: 2, latest: "note:2" },
    ]);
    const counted = async (count_by) =>
      (await dev.call("search", { kind: "task", count_by })).items.map(({ key, count }) => `${key} ${count}`);
    expect([await counted("owner"), await counted("status"), await counted("day"), await counted("from")]).toEqual([
      ["agent-1 2", "agent-2 1"],
      ["blocked 1", "done 1", "todo 1"],
      ["2026-01-04 2", "2026-01-01 1"],
      ["agent-1 2", "dev 1"],
    ]);
    expect(await dev.call("search", { q: "audit", output: "count" })).toMatchObject({
      total: 2,
      items: [],
      complete: true,
    });
    expect((await dev.call("search", { q: 'pool "use one" -pools kind:task unicorn' })).zero).toEqual([
      { word: "pool", total: 2 },
      { word: '"use one"', total: 1 },
      { word: "-pools", total: 10 },
      { word: "kind:task", total: 3 },
      { word: "unicorn", total: 0 },
    ]);
  });

  test("pages have no gaps or repeats, and the total holds, while others write and time passes", async () => {
    const { dev, one, pass } = await makeTeam();
    for (let n = 1; n <= 11; n++) await one.say(`deploy ${n}`);
    const before = await dev.find("deploy");
    const disturb = async () => {
      await one.say("deploy again", { reply_to: "msg:1" });
      pass(60);
    };
    const hits = await allPages(dev, "search", { q: "deploy after:90m", limit: 3 }, disturb);
    expect(hits.items.map(({ id }) => id)).toEqual(before);
    expect(hits.totals).toEqual([11, 11, 11, 11]);
    const threads = await allPages(dev, "search", { q: "deploy", output: "threads", limit: 4 }, disturb);
    expect(threads.items.map(({ id }) => id)).toEqual(["msg:1", ...before.slice(0, -1)]);
    await refused(dev.call("search", { cursor: "nonsense" }), "invalid_input");
  });
});
