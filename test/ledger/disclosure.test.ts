import { expect, test } from "vitest";
import { openLedger } from "../../src/ledger/ledger.ts";
import { ledgerOperations } from "../../src/ledger/operations.ts";
import { loadAll } from "../../src/util/lazy/lazy.ts";
import { definitionText } from "../support/definitions.ts";
import { sandbox } from "../support/sandbox.ts";
import { codesOf, memberOn } from "../support/team.ts";
import { set, workOf } from "../support/work.ts";

// Each operation says for itself which sources it discloses. These tests hold that against what its reply names.

const QUOTE = "Keep the traffic at 10.";
const questions = [{ id: "q", question: "Is it so?", refs: ["note:2"], path: "/traffic", answerType: "boolean" }];
const target = { name: "plan.md", content: "As note:2 and msg:1 say." };
const on = (more) => ({ task: "T-1", ...more });

/** The inputs to try for each read whose reply can name a source. */
const NAMING = {
  read: [
    ...["T-1", "T-2", "T-3", "note:3", "note:4", "note:6", "note:7", "msg:2", "msg:3", "chronicle:1", "asset:1"].map(
      (id) => ({ id }),
    ),
    { id: "msg:2", view: "feed" },
    { view: "feed", full: true },
  ],
  task_status: [on()],
  impact: [{ id: "note:2" }],
  list_definitions: [{}],
  search: [{ q: "traffic" }, { q: "traffic", output: "threads" }, { q: "traffic", limit: 1 }],
  catch_up: [{}],
  work_inbox: [{}],
  first_waiting: [{}],
  check_mentions: [{}],
  get_space_context: [{}],
  work_show: [on()],
  artifact_review: [on({ questions })],
  prose_review: [on({ review: { target } })],
  needs_me: [{}],
  list_threads: [{ of: "messages" }, { of: "knowledge" }],
  list_events: [{ after: 0 }],
  session_rules: [{}],
  poll_wakes: [{ after: 0 }],
};

/** These read sources without giving a field to any, and are labelled by all that they read. */
const READING = {
  work_check: on({ fresh: true }),
  artifact_check: on({ fresh: true }),
  work_handoff: on(),
  export_rows: {},
};

/** The other reads. They show no source, or only what anyone may read, or are tested with their own feature. */
const OTHERS =
  `list_tasks ready_tasks list_tokens list_spaces artifact_render artifact_assess artifact_audit prose_audit
  review_judges review_spend get_recap get_config whoami board_columns board_facets list_readers dependency_graph prerequisite_code
  task_stints proof_plan own_work claimed_work definition_suite pending_notices stop_listening watch_turn export_tasks
  outline_ledger pack_ledger plan_bringing
  kept_commits kept_for_tasks recognise_tasks identify testimony recheck_plan check_history find_handoffs blamed_tasks handoff_changes handoff_diff handoff_findings open_alterations settle_concerns latest_run_on
  changes_beside approvals_of_change review_queue queue_place landing_requests
  list_syncs landing_plan landing_subject own_footprint unlanded_work worker_handoffs`.split(/\s+/);

/** The sources that a reply gives a field to, or that its notices tell of. */
function sourcesNamedIn({ notices, ...reply }) {
  const source = /(?:note|msg|chronicle|asset):\d+/g;
  const inFields = JSON.stringify(reply).match(new RegExp(`(?<=":"|"definition":"[^"]+@)${source.source}(?=")`, "g"));
  return [...new Set([...(inFields ?? []), ...notices.flatMap(({ message }) => message.match(source) ?? [])])];
}

/** A ledger in which a person has written one of everything, and a cleared agent holds T-1. */
async function fullLedger({ onTestFinished }) {
  const location = { file: sandbox().path("ledger.db") };
  const ledger = await openLedger({ location, clock: () => Date.UTC(2026, 0, 1), person: async () => "dev" });
  onTestFinished(ledger.close);
  const member = (kind, name) => {
    const origin = {
      harness: null,
      session: null,
      subagent: null,
      machine: "laptop",
      worktree: `/${name}`,
      space: null,
    };
    return memberOn(ledger.as({ kind, name, ...origin }));
  };
  const [dev, agent] = [member("person", "dev"), member("agent", "agent-1")];
  const trail = { refs: [{ verb: "relates_to", link_or_id: "chronicle:1" }] };

  await dev.set("clearance.agent-1", "secret");
  await dev.call("propose_definition", { body: definitionText({ tools: [] }) });
  await dev.call("verify_definition", { id: "note:1" }, { measured: { version: 1, passed: [] } });
  await dev.note(QUOTE);
  await dev.call("add_chronicle_entry", { body: "The traffic doubled." });
  await dev.call("write_file", { path: "traffic.md", content: "All about traffic." });
  await dev.add("Roll out", { definition: "upgrade", description: "See note:2." });
  await agent.start("T-1");
  await dev.note("Mind the traffic, as in note:2.", { task: "T-1", mentions: ["agent-1"], trail });
  await dev.note("Never mind.", { note_id: "note:3", handled: true });
  await dev.note("The traffic is low.", { kind: "fact" });
  await dev.note("The traffic is high.", { kind: "fact", replaces: "note:5" });
  await dev.note("It follows from note:2.");
  await dev.say("How is the traffic?", { mentions: ["agent-1"] });
  await dev.say("The traffic is fine.", { reply_to: "msg:1" });
  await dev.call("doc", { path: "traffic.md" });
  await dev.call("pin", { id: "note:6" });
  await dev.add("Ask around");
  await dev.note("Who knows?", { task: "T-2" });
  await dev.add("Look back");
  await dev.done("T-3", { trail });
  await workOf(dev).patch({ traffic: 10 });
  await workOf(dev).cite("traffic", "note:2", QUOTE);
  await workOf(dev).expect("traffic", "lte", 10, "c2");
  await workOf(dev).edit(set("", { traffic: 10 }));
  await workOf(dev).rules({
    id: "bound",
    path: "/traffic",
    op: "lte",
    expected: 10,
    source: { ref: "note:2", quote: QUOTE },
  });

  /** Makes `ref` the only classified entry, lifts the agent's label, and leaves its inbox open, told or not. */
  const classifyOnly = (ref, { isTold = true } = {}) =>
    ledger.store.transaction("write", async (db) => {
      const [type, number] = ref.split(":");
      await db.updateTable("entries").set({ level: 0 }).execute();
      await db
        .updateTable("entries")
        .set({ level: 2 })
        .where("type", "=", type)
        .where("number", "=", Number(number))
        .execute();
      await db.updateTable("sessions").set({ level: 0 }).execute();
      await db
        .updateTable("inbox")
        .set({ told_at: isTold ? 1 : null, closed_at: null })
        .execute();
    });
  return { agent, classifyOnly };
}

const isLabelled = (reply) => codesOf(reply).includes("LABEL_RAISED");

test("every read is sorted by what it can disclose", async () => {
  const reads = Object.entries(await loadAll(ledgerOperations)).filter(([, { effect }]) => effect === "read");
  expect(reads.map(([name]) => name).sort()).toEqual([...Object.keys({ ...NAMING, ...READING }), ...OTHERS].sort());
});

test.for(Object.entries(NAMING))("%s labels an agent by each source that it names", async ([name, inputs], context) => {
  const { agent, classifyOnly } = await fullLedger(context);
  for (const input of inputs) {
    await classifyOnly("note:0");
    const named = sourcesNamedIn(await agent.call(name, input));
    expect(named, JSON.stringify(input)).not.toEqual([]);
    for (const ref of named) {
      await classifyOnly(ref);
      expect(isLabelled(await agent.call(name, input)), `${ref} in ${JSON.stringify(input)}`).toBe(true);
    }
  }
});

test.for(Object.entries(READING))("%s labels an agent by a source that it reads", async ([name, input], context) => {
  const { agent, classifyOnly } = await fullLedger(context);
  await classifyOnly("note:2");
  const measured = name === "export_rows" ? () => {} : undefined;
  expect(isLabelled(await agent.call(name, input, { measured }))).toBe(true);
});

test("news in a notice labels an agent by what it is about, and by what its words name", async (context) => {
  const { agent, classifyOnly } = await fullLedger(context);
  await classifyOnly("note:0", { isTold: false });
  const named = sourcesNamedIn(await agent.call("whoami", {}));
  expect(named).toEqual(expect.arrayContaining(["note:2", "note:3", "msg:1"]));
  for (const ref of named) {
    await classifyOnly(ref, { isTold: false });
    expect(isLabelled(await agent.call("whoami", {})), ref).toBe(true);
  }
});

test("a write labels an agent by the source that its reply names", async (context) => {
  const { agent, classifyOnly } = await fullLedger(context);
  await classifyOnly("note:7");
  expect(isLabelled(await agent.call("pin", { id: "note:7" }))).toBe(true);
  await classifyOnly("msg:1");
  expect(isLabelled(await agent.call("acknowledge", { ids: ["msg:1"] }))).toBe(true);
});

test("a hit that is left for the next page labels nobody", async (context) => {
  const { agent, classifyOnly } = await fullLedger(context);
  const [, second] = await agent.find("traffic from:dev", { limit: 2 });
  await classifyOnly(second);
  expect(isLabelled(await agent.call("search", { q: "traffic from:dev", limit: 1 }))).toBe(false);
  expect(isLabelled(await agent.call("search", { q: "traffic from:dev", limit: 2 }))).toBe(true);
});
