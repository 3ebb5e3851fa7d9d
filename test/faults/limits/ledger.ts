import { expect } from "vitest";
import { wordsOf } from "../../../src/util/text/words.ts";
import { define, definitionText } from "../../support/definitions.ts";
import { bead, edge, importing, jsonLines } from "../../support/import-samples.ts";
import { serve } from "../../support/server.ts";
import { codesOf } from "../../support/team.ts";
import { inTurn, many, onInput, onOutput, refusedWhole, slow, text, withHeldTask, withTask } from "./trial.ts";

const filed = async ({ dev }, fields) => dev.show((await dev.add("Task", fields)).id, { full: true });

const posted = async ({ dev }, operation, input) => dev.show((await dev.call(operation, input)).id, { full: true });

const listed = (field, make) => async (shop, size) => (await filed(shop, { [field]: many(size, make) }))[field].length;

/** A team with so many tasks. */
export async function withTasks(count) {
  const shop = await withTask();
  await importing(shop, `id,title\n${many(count - 1, (index) => `n${index},T`).join("\n")}\n`);
  return shop;
}

async function ownerOnBoard(shop) {
  const server = await serve(shop);
  return server.overHttp(await server.token("dev", { person: true, role: "owner" }));
}

const pageOf = ({ items, complete }) => [items.length, !complete];

const defining = (terms) => async (shop, size) => {
  const body = definitionText(terms(size), `of-${Object.keys(terms(0))}`);
  const [definition] = (await shop.dev.call("propose_definition", { body })).definitions;
  const [key] = Object.keys(terms(0));
  return definition.terms[key === "acceptance" ? "checks" : key].length;
};

export const TEXT = [
  [
    "A title",
    "500 characters",
    "titleLength",
    onInput([
      async (shop, size) => (await filed(shop, { title: text(size) })).title.length,
      async ({ dev }, size) => (await dev.edit("T-1", { title: text(size) })).title.length,
    ]),
  ],
  [
    "A name or label",
    "100 characters",
    "nameLength",
    onInput([
      async (shop, size) => (await filed(shop, { labels: [text(size)] })).labels[0].length,
      async (shop, size) => (await filed(shop, { assignee: text(size) })).assignee.length,
    ]),
  ],
  [
    "A check's name",
    "40 lower-case letters, digits and hyphens",
    null,
    onInput(async (shop, size) => (await filed(shop, { checks: [text(size)] })).checks[0].length),
  ],
  [
    "A space's name",
    "40 lower-case letters, digits, dots, hyphens and underscores",
    null,
    onInput(async ({ dev }, size) => {
      await dev.call("create_space", { space: text(size) });
      return (await dev.add("Task", { space: text(size) })).space.length;
    }),
  ],
  [
    "A reason, criterion, ref or other line",
    "2,000 characters",
    "lineLength",
    onInput([
      async (shop, size) => (await filed(shop, { criteria: [text(size)] })).criteria[0].length,
      async ({ dev }, size) => (await dev.move("T-1", "cancelled", text(size))).reason.length,
    ]),
  ],
  [
    "A description, note, chronicle entry or handoff message",
    "100,000 characters",
    "textLength",
    onInput(
      [
        async (shop, size) => (await filed(shop, { description: text(size) })).description.length,
        async (shop, size) => (await posted(shop, "add_task_note", { body: text(size) })).body.length,
        async (shop, size) => (await posted(shop, "add_chronicle_entry", { body: text(size) })).body.length,
        async ({ dev }, size) => (await dev.done("T-1", { handoff_notes: text(size) })).handoff.what.length,
      ],
      { open: withHeldTask },
    ),
  ],
  [
    "A message",
    "20,000 characters",
    "messageLength",
    onInput(async (shop, size) => (await posted(shop, "send_message", { body: text(size) })).body.length),
  ],
  [
    "A path, or a contract item's name",
    "300 characters",
    "pathLength",
    onInput([
      async ({ dev }, size) => (await dev.call("write_file", { path: text(size), content: "" })).path.length,
      async (shop, size) =>
        (await filed(shop, { contracts: [{ name: text(size), side: "provides" }] })).contracts[0].name.length,
    ]),
  ],
  [
    "Any text",
    "No NUL, and no lone surrogate",
    null,
    async () => {
      const shop = await withTask();
      for (const odd of ["a\0b", "a\ud800b"])
        await expect(shop.dev.add(odd)).rejects.toThrow(/NUL or a broken Unicode/);
      expect(await shop.dev.list()).toEqual(["T-1"]);
      expect((await filed(shop, { title: "a😀b" })).title).toBe("a😀b");
    },
  ],
  [
    "An asset",
    "10 MiB",
    "assetBytes",
    onInput(
      [
        async ({ dev }, size) =>
          (await dev.call("write_file", { path: "a", content_base64: Buffer.alloc(size).toString("base64") })).bytes,
      ],
      { named: /10 MiB/, far: 2 },
    ),
  ],
  [
    "A repository file that is read",
    "10 MiB; a larger one is unavailable",
    "assetBytes",
    async (limit) => {
      const { dev, box } = await withTask();
      box.write("at.bin", Buffer.alloc(limit));
      box.write("over.bin", Buffer.alloc(2 * limit));
      expect((await dev.show("file:at.bin")).bytes).toBe(limit);
      await expect(dev.show("file:over.bin")).rejects.toMatchObject({ hint: expect.stringContaining("10 MiB") });
    },
  ],
  [
    "Any duration that has no limit of its own",
    "10 years",
    "durationMs",
    async () => {
      const shop = await withTask();
      const { dev, box } = shop;
      const settings = (span) => `[checks.build]\nrun = "true"\nmax_age = "${span}"\n`;
      for (const give of [
        (span) => dev.call("create_token", { name: "ann", expires: span }),
        ...["lease", "min_work", "share_owed_after"].map((key) => (span) => dev.set(`policy.${key}`, span)),
        async (span) => {
          box.write("vouch.toml", settings(span));
          return dev.add("Task");
        },
      ]) {
        await expect(give("1000y")).rejects.toSatisfy(({ message, hint }) => /10y/.test(message + hint));
        await give("10y");
      }
    },
  ],
];

export const TASKS = [
  [
    "Labels, dependencies, criteria, contract items or co-claimants of a task; any other list",
    "100",
    "listLength",
    async (limit) => {
      const shop = await withTasks(limit);
      const item = (name) => ({ name: `n${name}`, side: "provides" });
      await onInput(
        [listed("labels"), listed("criteria"), listed("contracts", item), listed("after", (index) => `T-${index + 1}`)],
        { open: () => shop },
      )(limit);
      const more = { labels: ["more"], criteria: ["more"], contracts: [item("more")], after: ["T-101"] };
      for (const [index, [field, value]] of Object.entries(more).entries())
        await refusedWhole(shop, () => shop.dev.edit(`T-${limit + 1 + index}`, { [field]: value }), limit);
    },
  ],
  [
    "Checks of a task; reviews that it requires",
    "32 of each",
    "checks",
    onInput([listed("checks"), listed("reviews", (index) => `own/one:${index}.md`)]),
  ],
  [
    "Refs in a trail",
    "32",
    "trailRefs",
    onInput(async ({ dev }, size) => {
      const refs = many(size, (index) => ({ verb: "opens", link_or_id: `pr-${index}` }));
      const { id } = await dev.note("A note", { trail: { what: "Opened", refs } });
      return new Set(JSON.stringify(await dev.show(id, { full: true })).match(/pr-\d+/g)).size;
    }),
  ],
  [
    "Targets of a contract; paths that one check rests on",
    "20 of each",
    "targets",
    async (limit) => {
      const shop = await withTask();
      const paths = (size) => many(size, (index) => `${shop.box.home}/${index}`);
      const bind = (size) => shop.dev.call("set_contract", { operation: "uninstall", targets: paths(size) });
      const rest = (absent) => shop.dev.call("verify_check", { check: "application", absent });
      await refusedWhole(shop, () => bind(10 * limit), limit);
      await bind(limit);
      await refusedWhole(shop, () => rest(paths(10 * limit)), limit);
      expect((await rest(paths(limit))).passed).toBe(true);
    },
  ],
  [
    "Definitions in a note",
    "20",
    "definitionsInNote",
    onInput(async ({ dev }, size) => {
      const { definitions } = await dev.call("propose_definition", {
        body: many(size, (index) => definitionText({}, `n${index}`)).join("\n"),
      });
      return definitions.length;
    }),
  ],
  ["Acceptance items of a definition", "32", "checks", onInput(defining((size) => ({ acceptance: many(size) })))],
  [
    "Tools, scope or outputs of a definition",
    "100 of each",
    "listLength",
    onInput([
      defining((size) => ({ tools: many(size, (index) => `tool:T${index}`) })),
      defining((size) => ({ scope: many(size) })),
      defining((size) => ({ outputs: many(size) })),
    ]),
  ],
  [
    "Other tasks' handoffs whose changes are not held against a scope",
    "The last 200 since its start",
    "handoffsBeside",
    slow(async (limit) => {
      const { dev, one, box, sql } = await withTask();
      await define(dev, { tools: [], scope: ["src/**"] });
      const { id } = await dev.add("Scoped", { definition: "upgrade" });
      await one.start(id);
      const handOff = async (act) => {
        const other = await dev.add("Beside", { checks: [] });
        await dev.start(other.id);
        act();
        await dev.done(other.id);
      };
      // Each real handoff takes a snapshot, so the last one is copied.
      const repeatLast = (count) =>
        inTurn(count, () =>
          sql(
            "insert into handoffs (id, task_id, actor, body, at) select id + 1, task_id, actor, body, at from handoffs order by id desc limit 1",
          ),
        );
      const scope = async () => (await one.status(id)).requirements.find(({ kind }) => kind === "scope");
      await handOff(() => box.write("docs/beside.md", "Changed"));
      await handOff(() => {});
      await repeatLast(limit - 2);
      expect(await scope()).toMatchObject({ state: "passed" });
      await repeatLast(1);
      expect(await scope()).toMatchObject({ state: "failed", changed: ["docs/beside.md"] });
    }),
  ],
];

export const TALK = [
  [
    "Options of a poll",
    "20",
    "pollOptions",
    onInput(async (shop, size) => {
      const poll = await posted(shop, "poll", {
        action: "create",
        question: "Which?",
        options: many(size, (index) => `option-${index}`),
      });
      return new Set(JSON.stringify(poll).match(/option-\d+/g)).size;
    }),
  ],
  [
    "Pins in a space",
    "20",
    "pins",
    async (limit) => {
      const shop = await withTask();
      await shop.dev.call("share_context", { items: many(limit + 1, () => ({ kind: "fact", text: "Fact" })) });
      const pin = (number) => shop.dev.call("pin", { id: `note:${number}` });
      await inTurn(limit, (index) => pin(index + 1));
      await refusedWhole(shop, () => pin(limit + 1), limit);
    },
  ],
  [
    "A query",
    "2,000 characters",
    "queryLength",
    onInput(async ({ dev }, size) => {
      const q = `first${" ".repeat(size - 10)}first`;
      return (await dev.find(q)).length === 1 && q.length;
    }),
  ],
  [
    "Words, phrases and values of a query",
    "50",
    "queryTerms",
    onInput(
      [
        async ({ dev }, size) => (await dev.find(many(size, () => "first").join(" "))).length * size,
        async ({ dev }, size) => (await dev.find([...many(size - 1), "first"].join("|"))).length * size,
      ],
      { far: 5 },
    ),
  ],
  [
    "What search covers of one entry",
    "The first 1,000,000 bytes of its words",
    "indexedBytes",
    async (limit) => {
      const { dev } = await withTask();
      const put = (path, size) =>
        dev.call("write_file", { path, content: `opening ${`${text(99)} `.repeat(size / 100)}closing` });
      expect(codesOf(await put("at", limit - 100))).not.toContain("PARTLY_INDEXED");
      expect(codesOf(await put("over", 3 * limit))).toContain("PARTLY_INDEXED");
      expect([await dev.find("closing"), (await dev.find("opening")).length]).toEqual([["asset:1"], 2]);
    },
  ],
  [
    "What search covers of one word",
    "The first 100 characters",
    null,
    (limit) => expect(wordsOf(`${text(limit)} ${text(100 * limit)}`)).toEqual([text(limit), text(limit)]),
  ],
  [
    "References that are followed from one entry's text",
    "The first 1,000",
    "namedRefs",
    onOutput(async (size) => {
      const { dev, sql } = await withTask();
      const reply = await dev.note(many(size, (index) => `src/n${index}.js`).join(" "));
      const [{ count }] = await sql("select count(*) as count from links where role = 'names'");
      return [count, codesOf(reply).includes("PARTLY_LINKED")];
    }),
  ],
];

export const REPLIES = [
  [
    "A default text reply",
    "8 KB",
    "wholeReplyBytes",
    async (limit) => {
      const { dev, box } = await withTask();
      await dev.edit("T-1", { description: "wörd\n".repeat(limit) });
      await inTurn(20, () => dev.note("wörd ".repeat(limit), { task: "T-1" }));
      const bytesOf = async (...args) => Buffer.byteLength(await box.vouch("show", ...args));
      for (const id of ["T-1", "note:1"]) {
        expect(await bytesOf(id)).toBeLessThanOrEqual(limit);
        expect(await bytesOf(id, "--full")).toBeGreaterThan(5 * limit);
      }
    },
  ],
  [
    "A deliverable that a reply holds without `--full`",
    "7,000 bytes",
    "replyBytes",
    async (limit) => {
      const { dev } = await withTask();
      const edit = (revision, size) =>
        dev.call("artifact_edit", { task: "T-1", revision, edits: [{ op: "set", path: "", value: text(size - 3) }] });
      expect((await edit(0, limit)).content).toHaveLength(limit);
      const value = text(10 * limit);
      const reply = await dev.call("artifact_edit", {
        task: "T-1",
        revision: 1,
        edits: [{ op: "replace", path: "", value, reason: "More" }],
      });
      expect(reply.content ?? null).toBeNull();
    },
  ],
  [
    "A page of a list, by default",
    "20 items",
    null,
    onOutput(async (size) => pageOf(await (await withTasks(size)).dev.call("list_tasks", {}))),
  ],
  [
    "A page of a list, with `--limit`",
    "10,000 items",
    "pageItems",
    slow(async (limit) => {
      const shop = await withTasks(limit + 1);
      await refusedWhole(shop, () => shop.dev.list({ limit: 10 * limit }), limit);
      expect(pageOf(await shop.dev.call("list_tasks", { limit }))).toEqual([limit, true]);
    }),
  ],
  [
    "A board, by default",
    "100 tasks",
    null,
    onOutput(async (size) => pageOf(await (await withTasks(size)).dev.call("read", { view: "board" }))),
  ],
  [
    "A board, with `--limit`",
    "200 tasks",
    "boardTasks",
    async (limit) => {
      const shop = await withTasks(2 * limit);
      const board = (size) => shop.dev.call("read", { view: "board", limit: size });
      await refusedWhole(shop, () => board(10 * limit), limit);
      expect(pageOf(await board(limit))).toEqual([limit, true]);
    },
  ],
  [
    "Tasks that a board names as holding up others",
    "The 20 that hold up most",
    null,
    async (limit) => {
      const { dev } = await withTasks(3 * limit);
      const named = async (size) => {
        await dev.add("Waits", { after: many(size, (index) => `T-${index + 1}`) });
        return Object.keys((await dev.call("read", { view: "board" })).summary.waits_on).length;
      };
      expect([await named(limit), await named(3 * limit)]).toEqual([limit, limit]);
    },
  ],
  [
    "A story, by default",
    "The last 20 events",
    null,
    onOutput(async (size) => {
      const { dev } = await withTask();
      await inTurn(size - 1, (index) => dev.note(`Note ${index}`, { task: "T-1" }));
      const { story, story_total } = await dev.show("T-1");
      return [story.length, story_total > story.length];
    }),
  ],
  [
    "A story, with `--full`",
    "The last 10,000 events",
    "pageItems",
    slow(async (limit) => {
      const shop = await withTask();
      const comments = many(limit, (index) => ({ text: `Note ${index}` }));
      await importing(
        shop,
        `${JSON.stringify({ id: "x-1", title: "Long", priority: 2, created_at: "2025-03-01T10:00:00Z", comments })}\n`,
      );
      await inTurn(100, () => shop.dev.note("More", { task: "T-2" }));
      const { story, story_total } = await shop.dev.show("T-2", { full: true });
      expect([story.length, story_total > limit]).toEqual([limit, true]);
    }),
  ],
  [
    "Notices of items, and of reminders, in one reply",
    "3 of each",
    null,
    onOutput(
      async (size) => {
        const { dev, one } = await withTask();
        await one.say("Here");
        await inTurn(size, () => dev.say("Look, @agent-1"));
        const codes = codesOf(await one.call("get_config", {}));
        return [codes.filter((code) => code === "MENTION").length, codes.includes("MORE_NEWS")];
      },
      { far: 10 },
    ),
  ],
  [
    "Cards in a column of the web board, or posts in a list",
    "600",
    "columnCards",
    async (limit) => {
      const shop = await withTasks(2 * limit);
      const owner = await ownerOnBoard(shop);
      const columns = (todo) => owner.call("board_columns", { sizes: { todo } });
      await expect(columns(10 * limit)).rejects.toThrow(`${limit}`);
      await expect(owner.call("list_threads", { of: "messages", limit: 10 * limit })).rejects.toThrow(`${limit}`);
      expect((await columns(limit)).columns.find(({ status }) => status === "todo")).toMatchObject({
        total: 2 * limit,
        items: { length: limit },
      });
    },
  ],
  [
    "Tasks in the web board's graph",
    "120",
    "graphTasks",
    onOutput(async (size) => {
      const shop = await withTask();
      const leaves = many(size - 1, (index) => bead(`x-${index}`, { dependencies: [edge("x-root")] }));
      await importing(shop, jsonLines([bead("x-root"), ...leaves]));
      const { tasks, complete } = await (await ownerOnBoard(shop)).call("dependency_graph", {});
      return [tasks.length, !complete];
    }),
  ],
  [
    "What needs you on the web board",
    "20 of each sort, with the total",
    null,
    onOutput(async (size) => {
      const shop = await withTask();
      await inTurn(size, () => shop.one.say("Look, @dev"));
      const { mentions } = await (await ownerOnBoard(shop)).call("needs_me", {});
      return [mentions.items.length, mentions.total > mentions.items.length];
    }),
  ],
];
