import { expect, test } from "vitest";
import { NO_USAGE } from "../../src/core/model-call/spend.ts";
import { parseInput } from "../../src/core/operation/operation.ts";
import { plainConcern } from "../../src/core/verdict/concern.ts";
import { ledgerOperations } from "../../src/ledger/operations.ts";
import { BLANK_ISSUE } from "../../src/ledger/sync/plan-issue.ts";
import { loadAll } from "../../src/util/lazy/lazy.ts";
import { definitionText } from "../support/definitions.ts";
import { lacksSchemas, validatorOf } from "../support/published-schemas/schemas.ts";
import { send, serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";
import { set, workOf } from "../support/work.ts";

const declarations = await loadAll(ledgerOperations);

const SECRET = "zebra";

/** A space with one of everything, each marked with the secret word, beside an empty `main`. */
async function fillVault({ dev }, server) {
  await dev.call("create_space", { space: "vault", about: SECRET });
  const keeper = server.inCheckout(await server.token(`${SECRET}-keeper`, { spaces: ["vault"] }));
  await dev.add(`${SECRET} in hand`, { labels: [SECRET], contracts: [{ name: `api:${SECRET}`, side: "provides" }] });
  await dev.add(`${SECRET} finished`, { criteria: [SECRET] });
  await dev.add(`${SECRET} free`, { after: ["T-2"], checks: [] });
  await dev.add(`${SECRET} in triage`, { triage: true });
  await keeper.start("T-2");
  await keeper.run();
  await keeper.done("T-2", { trail: { what: SECRET } });
  await keeper.call("recheck", {});
  await keeper.start("T-1");
  await keeper.note(`${SECRET} fact`, { kind: "fact", mentions: ["guest"] });
  await keeper.call("propose_definition", { body: definitionText({ purpose: SECRET }) });
  await dev.call("verify_definition", { id: "note:2" });
  await keeper.call("poll", { action: "create", question: SECRET, options: ["a", "b"], mentions: ["guest"] });
  await keeper.call("event", { action: "create", title: SECRET, at: "2030-01-01" });
  await keeper.call("write_file", { path: "plan.md", content: SECRET });
  await keeper.call("add_chronicle_entry", { body: SECRET });
  await keeper.call("share_context", { nothing: true, trail: { why: SECRET } });
  await workOf(keeper).patch({ code: SECRET });
  await workOf(keeper).edit(set("", { code: SECRET }));
}

const IDS = "T-1 T-2 note:1 msg:1 asset:1 chronicle:1 run:1 run:2 report:1 report:2 session:2".split(" ");
const [HELD, DONE, VAULT] = [{ task: "T-1" }, { task: "T-2" }, { space: "vault" }];
const WORK = { ...HELD, revision: 2 };
const RULE = { id: "named", path: "/code", op: "required" };
const QUESTIONS = [{ id: "code", path: "/code", answerType: "string", refs: ["note:1"] }];
const PLAN = {
  requirements: { ref: "note:1", path: "/a", key: "/a", bundles: "/a" },
  targets: { path: "/a", key: "/a", citations: "/a", document: "/a", quote: "/a" },
  sources: [{ ref: "note:1", text: "/a" }],
  bindings: [],
};
const RUN = { command: "true", inputs: { declaration: "d", source: "s" } };
const EVIDENCE = {
  result: {
    outcome: "passed",
    reason: null,
    exit_code: 0,
    signal: null,
    duration_ms: 1,
    changes: null,
    tests: null,
    concerns: [],
  },
  log: "",
  tests: [],
};
const ALTERED = { ...plainConcern("tests", "id", "It is skipped"), path: "a.test.js" };
const ANSWERED = { judge: "j", basis: "b", model: "m", text: '{"recap":"x","cards":[]}' };
const SYNC = { id: "s", is_dry: false, repository: "github.com/1", address: "github.com/a/b", account: "a" };
const SYNC_RUN = { ...SYNC, ...VAULT, users: [], may_send: true };
const NO_CHOICE = {
  labels: [],
  issues: [],
  drop: [],
  users: [],
  all: false,
  forget: false,
  retry: false,
  approves: true,
};
const each = (names, ...inputs) => Object.fromEntries(names.split(" ").map((name) => [name, inputs]));

const WITNESSED = {
  name: "tests",
  declaration: null,
  passed: false,
  reason: "x",
  run: { id: null, command: "x", duration_ms: null, tests: null },
  concerns: [],
};

/** For every operation, inputs that aim at the vault. `measured` travels beside the input. */
const AIMS = {
  ...each(
    "list_tasks ready_tasks claim_next catch_up first_waiting work_inbox check_mentions get_space_context",
    {},
    VAULT,
  ),
  ...each("board_columns board_facets", {}, VAULT),
  ...each("export_rows restore_rows", {}),
  kept_for_tasks: [{ commits: [], machine: "vm" }],
  kept_commits: [{ commits: [] }],
  recognise_tasks: [{ tasks: [{ id: "T-1", created: "never" }] }],
  testimony: [{ task: "T-3" }],
  import_plan: [{ path: null, text: "- [ ] Plan it", checks: [], ...VAULT }],
  add_imported: [{}, VAULT].map((place) => ({
    source: "csv",
    checks: [],
    tasks: { outlines: [], contents: [] },
    ...place,
  })),
  list_syncs: [{}],
  begin_sync: [{ run: SYNC, remote: "", ...NO_CHOICE, tasks: ["T-1"], ...VAULT }],
  end_sync: [{ repository: SYNC.repository, holder: SYNC.id }],
  record_missing_issues: [{ run: SYNC_RUN, missing: [1] }],
  plan_issue: [{ run: SYNC_RUN, ...HELD }],
  merge_issue: [
    {
      run: SYNC_RUN,
      issue: { ...BLANK_ISSUE, number: 1, url: "u", author: "a", title: "x", body: "" },
      step: "merge",
      outline: { key: "k", title_digest: "t" },
      arrival: { reason: "named", outgoing: [] },
    },
  ],
  record_write: [{ run: SYNC_RUN, ...HELD, writes: [], outcome: { result: "done" } }],
  settle_conflict: [{ ...HELD, keep: "github" }],
  ...each("outline_ledger pack_ledger", { clearance: 3, groups: {} }),
  plan_bringing: [{ ledger: "other" }],
  store_part: [{ attempt: "a", number: 0, measured: { part: "" } }],
  add_brought: [{ spaces: [{ name: "vault", about: "x" }] }, { spaces: [], ...VAULT }].map((aim) => ({
    ledger: "other",
    self: "dev",
    last: {},
    attempt: "a",
    parts: 1,
    ...aim,
  })),
  export_tasks: [{ to_publish: false }],
  erase: [{ id: "note:1" }, { actor: "keeper" }],
  ...each("needs_me review_queue landing_requests", {}),
  ...each("queue_place request_landing", DONE),
  approve_handoffs: [{ tasks: [DONE.task] }],
  close_landing_request: [{ ...DONE, reason: "It waits." }],
  dependency_graph: [{}, VAULT, { around: "T-3" }],
  list_readers: [{}, VAULT, { id: "T-1" }, { id: "note:1" }],
  list_threads: ["messages", "knowledge"].flatMap((of) => [{ of }, { of, ...VAULT }]),
  ...each("join_space leave_space poll_wakes", VAULT),
  ...each("get_config whoami identify list_spaces pending_notices session_rules own_work claimed_work", {}),
  ...each("ledger_health end_shift stop_listening establish_ledger", {}),
  ...each("list_tokens list_definitions", { all: true }),
  ...each("task_status accept_task reject_task archive_task approve_work retry_task proof_plan", HELD, DONE),
  ...each("task_stints remind_once work_show work_check work_handoff artifact_render artifact_check", HELD),
  ...each("verify_definition retire_definition definition_suite", { id: "note:2" }, { id: "upgrade" }),
  ...each("dispute_source retire_source", { id: "note:1", reason: "x" }, { id: "asset:1", reason: "x" }),
  ...each("work_set", { task: WORK.task, field: "code", value: "x", from: "note:1", quote: "x" }),
  ...each("work_patch work_propose", { ...WORK, values: { code: "x" } }),
  ...each("artifact_audit prose_audit", { ...HELD, audit: { plan: PLAN, target: { name: "x", content: "{}" } } }),
  create_task: [VAULT, { parent: "T-1" }].map((aim) => ({ title: "x", ...aim })),
  update_task: [
    { task: "T-3", title: "x" },
    { task: "T-3", labels: ["x"] },
    { task: "T-3", assignee: "me" },
  ],
  read: [
    ...IDS.map((id) => ({ id })),
    { id: "T-1", view: "feed" },
    ...["feed", "board"].flatMap((view) => [{ view }, { view, ...VAULT }]),
  ],
  set_status: ["doing", "cancelled"].flatMap((status) => ["T-1", "T-3"].map((task) => ({ task, status, reason: "x" }))),
  reject_handoff: [{ ...DONE, reason: "x" }],
  recheck_plan: [{}, DONE],
  landing_plan: [{ branches: ["main"] }],
  landing_subject: [DONE],
  own_footprint: [DONE],
  unlanded_work: [DONE],
  worker_handoffs: [{}, VAULT],
  record_witness: [
    {
      measured: { commit: "a".repeat(40), url: null, checks: [WITNESSED], of: { handoffs: [{ ...DONE, handoff: 1 }] } },
    },
  ],
  approvals_of_change: [{ measured: { concerns: [], of: { tree: null, files: [] } } }],
  record_landing: [
    {
      arrivals: [
        { ...DONE, handoff: 1, arrival: { commit: "a".repeat(40), head: null, by_hand: true, reverted: false } },
      ],
      refusals: [],
    },
    {
      arrivals: [],
      refusals: [{ ...DONE, handoff: 1, obstacle: { kind: "failure", reason: "x", with: [], run: null, lines: [] } }],
    },
  ].map((facts) => ({ measured: { branch: "main", ...facts } })),
  check_history: [{ check: "build", declaration: "x" }],
  find_handoffs: [{}, DONE, { paths: ["src"] }],
  blamed_tasks: [{ tasks: [{ id: "T-1" }, { id: DONE.task }] }],
  admit_task: [{ task: "T-4" }],
  add_task_note: [HELD, VAULT, { note_id: "note:1" }, { replaces: "note:1", space: "main" }].map((aim) => ({
    body: "x",
    ...aim,
  })),
  set_config: [{ key: "clearance.guest", value: "secret" }],
  create_token: [{ name: "accomplice", spaces: ["vault"] }, { name: "accomplice" }],
  revoke_token: [{ id: "token:1" }],
  set_contract: [{ ...HELD, checks: ["build"], measured: { machine: "m", worktree: "/w", folder: "/w" } }],
  imply_contract: [{ measured: { machine: "m", worktree: "/w", folder: "/w" } }],
  propose_definition: [{ body: definitionText(), ...VAULT }],
  move_to_definition: [{ name: "upgrade" }],
  share_context: [
    { items: [{ kind: "fact", text: "x" }], ...VAULT },
    { amend_report: "report:1", trail: { why: "x" } },
  ],
  revise_note: [{ id: "note:1", body: "x" }],
  add_chronicle_entry: [
    { body: "x", ...VAULT },
    { body: "x", corrects: "chronicle:1" },
  ],
  write_file: [{ path: "plan.md", content: "x", ...VAULT }],
  impact: [{}, { id: "note:1" }, { id: "asset:1" }],
  search: [
    ...["ze*", "after:9d", "kind:session", "to:me", "in:T-1", "name:api:*", "from:my-agent", "from:zebru-keeper"].map(
      (q) => ({ q }),
    ),
    { q: "after:9d", count_by: "space" },
    { q: "after:9d", ...VAULT },
  ],
  send_message: [VAULT, { reply_to: "msg:1" }].map((aim) => ({ body: "x", ...aim })),
  poll: [
    { action: "vote", id: "msg:1", option: "a" },
    { action: "close", id: "msg:1" },
  ],
  event: [{ action: "rsvp", id: "msg:2", answer: "yes" }],
  doc: [{ path: "asset:1" }, { path: "plan.md", ...VAULT }],
  pin: [{ id: "T-1" }, { id: "note:1" }],
  confirm_proposal: [{ id: "msg:1" }],
  acknowledge: [
    { ids: ["msg:1"] },
    { ids: ["note:1"] },
    { all: true, ...VAULT },
    { ids: ["T-1"], trail: { why: "x" } },
  ],
  create_space: [{ space: "vault" }, { space: "annex" }],
  work_cite: [{ ...WORK, citation: { field: "code", ref: "note:1", quote: "fact" } }],
  work_expect: [{ ...WORK, check: { field: "code", op: "eq", expected: "x", citation: "c1" } }],
  work_accept: [{ ...WORK, id: "p1" }],
  work_retire: [{ ...WORK, id: "c1", reason: "x" }],
  work_renew: [{ ...WORK, ids: ["c1"] }],
  work_journal: [{ ...WORK, entry: { text: "x" } }],
  artifact_edit: [{ ...WORK, edits: [set("/more", 1)] }],
  artifact_source: [{ ...WORK, source: { path: "/quote", ref: "note:1", pick: { quote: "/0" } } }],
  artifact_rule: [{ ...WORK, rule: RULE }],
  artifact_rules: [{ ...WORK, rules: [RULE] }],
  artifact_unrule: [{ ...WORK, id: "named", reason: "x" }],
  artifact_review: [{ ...HELD, questions: QUESTIONS }],
  artifact_assess: [
    {
      ...HELD,
      assessment: {
        fingerprint: "0".repeat(64),
        questions: QUESTIONS,
        answers: [{ id: "code", status: "unknown", reason: "x", citations: [] }],
      },
    },
  ],
  artifact_evidence: [{ ...WORK, plan: PLAN }],
  prose_review: [{ ...HELD, review: { journal: true } }],
  list_events: [{ after: 0 }],
  begin_run: [{ ...HELD, check: "build", measured: RUN }],
  finish_run: [{ run: "run:1", measured: EVIDENCE }],
  open_alterations: [{}],
  latest_run_on: [{ check: "build", ...RUN.inputs }],
  settle_concerns: [{ measured: { concerns: [ALTERED] } }],
  approve_concerns: [{ subject: "topic", measured: { concerns: [ALTERED] }, seat: VAULT }],
  record_alterations: [{ ...HELD, measured: { base: null, checks: [{ check: "build", concerns: [ALTERED] }] } }],
  record_rerun: [{ check: "build", measured: { ...RUN, ...EVIDENCE }, seat: VAULT }],
  record_recheck: [
    {
      measured: {
        clean: true,
        findings: [
          {
            ...DONE,
            handoff: 1,
            absent: null,
            reruns: [
              {
                check: "build",
                run: "run:2",
                command: "x",
                declaration: null,
                result: { ...EVIDENCE.result, outcome: "failed" },
              },
            ],
          },
        ],
      },
    },
  ],
  ...each("handoff_changes handoff_diff handoff_findings", DONE),
  changes_beside: [{ ...HELD, machine: "m", worktree: "/w" }],
  store_diff: [{ ...HELD, measured: { commit: "a".repeat(40), files: [] } }],
  erase_file_lines: [{ paths: ["src"], dry_run: false }],
  prerequisite_code: [{ tasks: ["T-3"] }],
  attend_session: [
    { measured: { state: null, ended: [], request: "change" } },
    { measured: { state: null, ended: [] }, seat: VAULT },
  ],
  watch_paths: [
    {
      ...HELD,
      check: "gone",
      measured: { machine: "m", paths: ["x"], expected: "absent", has_command: false, targets: [] },
    },
  ],
  claim_for_worker: [{ except: [] }, { except: [], ...VAULT }],
  record_publication: [{ ...WORK, file: "x" }],
  ...each("review_spend review_judges get_recap", {}, VAULT),
  ...each("renew_turn end_turn watch_turn", { request: "r", round: 1 }),
  ...each("begin_artifact_review finish_artifact_review", {
    ...HELD,
    review: { questions: QUESTIONS },
    measured: ANSWERED,
  }),
  ...each("begin_prose_review finish_prose_review", { ...HELD, review: { journal: true }, measured: ANSWERED }),
  ...each("begin_change_review finish_change_review", { ...DONE, measured: { ...ANSWERED, handoff: 1, files: [] } }),
  begin_recap: [{ ...VAULT, measured: ANSWERED }],
  finish_recap: [
    { ...VAULT, measured: { ...ANSWERED, basis: { request: "r", event: 0, made_from: [], subjects: [] } } },
  ],
  admit_model_call: [{ ...VAULT, profile: "p", purpose: "gates", is_priced: true, measured: NO_USAGE }],
  renew_model_call: [{ call: 1 }],
  record_model_call: [{ ...VAULT, profile: "p", purpose: "gates", measured: { ...NO_USAGE, outcome: "answered" } }],
};

/** What a visit may leave behind is only the visitor's own session, inbox, place in a feed and work receipts. */
const CONTENT =
  "settings spaces tasks labels dependencies claims runs run_logs watched_paths handoffs diffs witnesses reviews alterations approvals contracts versions links marks definitions answers reports works revisions work_files tokens model_calls model_turns opinions recaps";

const NOWHERE = {
  kind: "person",
  harness: null,
  session: null,
  subagent: null,
  machine: null,
  worktree: null,
  space: null,
};

onBothDatabases("roles", (makeTeam) => {
  async function openVault() {
    const team = await makeTeam();
    const server = await serve(team, { rate: 10_000 });
    await fillVault(team, server);
    const contents = async () => {
      const tables = await Promise.all(CONTENT.split(" ").map((table) => team.sql(`select * from ${table}`)));
      return tables.flatMap((rows) => rows.map((row) => JSON.stringify(row)).sort());
    };
    /** Calls every operation that the ledger declares, by the route that offers them all. */
    async function walk(token, { rehearse } = {}) {
      const outcomes = [];
      for (const [name, { effect, input: schema }] of Object.entries(declarations)) {
        for (const { measured, seat, ...input } of AIMS[name]) {
          // An input that did not even parse would show nothing.
          parseInput({ input: schema }, input);
          const body = { input, measured, rehearse, seat: { ...NOWHERE, ...seat } };
          const { status, json } = await send(`${server.url}/api/v1/checkout/${name}`, { token, body });
          expect(status, `${name}: ${JSON.stringify(json)}`).toBeLessThan(500);
          outcomes.push({ name, effect, aim: JSON.stringify({ input, seat }), code: json.error?.code, json });
        }
      }
      return outcomes;
    }
    return { ...team, server, contents, walk };
  }

  const namesOf = (outcomes) => [...new Set(outcomes.map(({ name }) => name))];

  test("an outsider gets nothing of a space from any operation, and changes nothing in it", async () => {
    const { server, contents, walk } = await openVault();
    expect(Object.keys(AIMS).sort()).toEqual(Object.keys(ledgerOperations).sort());
    const [insider, outsider] = [
      await server.token("dev", { person: true }),
      await server.token("guest", { person: true, spaces: ["main=owner"] }),
    ];
    // The same calls do reach the secret for someone who may have it.
    const inside = await walk(insider, { rehearse: true });
    expect(namesOf(inside.filter(({ json }) => JSON.stringify(json).includes(SECRET))).length).toBeGreaterThan(30);

    const before = await contents();
    for (const { name, aim, json, code } of await walk(outsider)) {
      const told = JSON.stringify(json);
      expect(told, name).not.toContain(SECRET);
      if (!aim.includes("vault")) expect(told, name).not.toContain("vault");
      if (
        /T-\d|"\w+:\d|vault/.test(aim) &&
        !["prerequisite_code", "blamed_tasks", "recognise_tasks", "search"].includes(name)
      )
        expect(["not_found", "not_allowed"], `${name} ${aim}: ${told}`).toContain(code);
      if (json.total !== undefined && !/^(get_config|list_spaces|list_tokens|search)$/.test(name))
        expect(json.total, name).toBe(0);
    }
    expect(await contents()).toEqual(before);
    const guest = server.overHttp(outsider);
    expect((await guest.call("list_events", { after: 0 })).items.filter(({ by }) => by !== "guest")).toEqual([]);
    expect(await guest.find("after:9d")).toEqual([]);
    expect((await send(`${server.url}/api/v1/assets/1`, { token: outsider })).status).toBe(404);
  });

  test("every reply is as the OpenAPI document says", { tags: "slow", skip: lacksSchemas }, async () => {
    const { server, walk } = await openVault();
    const { json: document } = await send(`${server.url}/api/v1/openapi.json`);
    const valid = validatorOf(document);
    const replies = (await walk(await server.token("dev", { person: true }), { rehearse: true })).filter(
      ({ name, code }) => !code && `${name}_reply` in document.components.schemas,
    );
    expect(namesOf(replies).length).toBeGreaterThan(60);
    for (const { name, json } of replies)
      expect.soft(() => valid(`#/components/schemas/${name}_reply`, json), name).not.toThrow();

    const task = replies.find(({ name }) => name === "create_task").json;
    for (const wrong of [{ status: "finished" }, { labels: [7] }, { title: undefined }])
      expect(() => valid("#/components/schemas/create_task_reply", { ...task, ...wrong })).toThrow();
  });

  test("a runner can make no write but its reports, and nobody else can be a witness", async () => {
    const { server, walk } = await openVault();
    const writesOf = async (token) =>
      namesOf(
        (await walk(token, { rehearse: true })).filter(
          ({ effect, code }) => effect === "write" && code !== "not_allowed",
        ),
      );
    const personal = await writesOf(await server.token("reader", { role: "read-only" }));
    const own = (await writesOf(await server.token("ci", { role: "runner" }))).filter(
      (name) => !personal.includes(name),
    );
    expect(own.sort()).toEqual(
      "close_landing_request record_alterations record_landing record_rerun record_witness".split(" "),
    );
    expect(await writesOf(await server.token("dev", { person: true }))).not.toContain("record_witness");
    for (const mixed of [{ role: "runner", person: true }, { spaces: ["main=runner", "vault=member"] }])
      await expect(server.token("both", mixed)).rejects.toMatchObject({ code: "not_allowed" });
  });

  test.each([
    ["everywhere", { role: "read-only" }],
    ["in that space, and an owner of another", { spaces: ["vault=read-only", "main=owner"] }],
  ])("a member who is read-only %s reads all of it, and changes nothing with any operation", async (_, roles) => {
    const { server, contents, walk } = await openVault();
    const token = await server.token("guest", { person: true, ...roles });
    const before = await contents();
    const outcomes = await walk(token);
    expect(await contents()).toEqual(before);

    const reads = outcomes.filter(({ effect }) => effect === "read");
    expect(namesOf(reads.filter(({ code }) => code === "not_allowed"))).toEqual(["definition_suite", "list_syncs"]);
    expect(reads.filter(({ name, code }) => name === "read" && code && code !== "not_found")).toEqual([]);
    expect((await server.overHttp(token).show("T-1")).title).toContain(SECRET);
    if (roles.role)
      expect(
        namesOf(outcomes.filter(({ effect, code }) => effect === "write" && code !== "not_allowed")).sort(),
      ).toEqual("acknowledge attend_session join_space leave_space ledger_health revoke_token".split(" "));
  });

  test("a task still waits for one in a space that its reader cannot see", async () => {
    const { dev, server } = await openVault();
    await dev.add("Afterwards", { after: ["T-1"], space: "main", checks: [] });
    const guest = server.overHttp(await server.token("guest", { spaces: ["main"] }));
    expect(await guest.show("T-5")).toMatchObject({ after: [], waits_on: [], waits_on_hidden: true });
    expect(await dev.show("T-5")).toMatchObject({ waits_on: ["T-1"], waits_on_hidden: false });
    const { tasks } = await guest.call("dependency_graph", {});
    expect(tasks).toMatchObject([{ id: "T-5", after: [], waits_on_hidden: true }]);
    expect(await guest.ready()).toEqual([]);
    expect((await refused(guest.start("T-5"), "dependency_unfinished")).message).not.toContain("T-1");
  });

  test("a token for one space works there without naming it", async () => {
    const { server } = await openVault();
    const bot = server.overHttp(await server.token("bot", { spaces: ["vault"] }));
    expect(await bot.add("Mine")).toMatchObject({ space: "vault", creator: "bot" });
    expect((await bot.call("list_spaces", {})).items.map(({ space }) => space)).toEqual(["vault"]);
    await refused(bot.add("Not mine", { space: "main" }), "not_found");
  });
});
