import { expect, test } from "vitest";
import { loadOperations } from "../../src/app/operations.ts";
import { WHILE_HALTED } from "../../src/core/task/allowed-tools.ts";
import { agent, HARNESS_NAMES } from "../support/agents.ts";
import { define, definitionText } from "../support/definitions.ts";
import { CLI, PROJECT, sandbox } from "../support/sandbox.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const operations = await loadOperations();

const asks = (worker, tool_name, tool_input = {}) =>
  worker.hook("PreToolUse", { tool_name, tool_input, tool_use_id: "call" });

test("what a halted session may still call exists", () => {
  const named = WHILE_HALTED.map((act) => act.split(" ")[0]);
  expect(named.filter((name) => !(name in operations))).toEqual(["describe_operation"]);
});

onBothDatabases("a holder's tools", (makeTeam) => {
  async function holding(terms, harness = "claude") {
    const team = await makeTeam();
    const dev = team.member({ clock: Date.now });
    const note = await define(dev, terms);
    await dev.set(`grants.tools.${harness}`, "*");
    await dev.add("Upgrade it", { definition: "upgrade" });
    const worker = agent(team.box, harness);
    await worker.begin();
    await worker.call("claim_next");
    return { ...team, dev, worker, note };
  }

  test.each(HARNESS_NAMES)("in %s are those declared, within the scope, until it lets go", async (harness) => {
    const { worker, box } = await holding({ tools: ["tool:Write"], scope: ["src"] }, harness);
    expect(await worker.begin("compact")).toContain(
      "upgrade@note:1 allows tool:Write, Vouch's own, and changes only in src.",
    );
    expect(await worker.writes("src/new.js", "")).toBeNull();
    box.sh("ln -s .. src/up && ln -s ../absent src/dangling");
    for (const path of [
      "check.sh",
      "src/../README",
      "src/up/README",
      "src/dangling",
      ".claude/plans/a.md",
      "../elsewhere",
    ])
      expect(await worker.writes(path, ""), path).toMatch(/outside the scope of T-1/);
    const undeclared = [
      "ls",
      "vouch status; ls",
      "vouch note $(id)",
      "vouch run x -- id",
      "./vouch status",
      "A=1 vouch status",
    ];
    for (const line of [...undeclared, "vouch add Free --as other", "vouch show > src/x", `${"(".repeat(50_000)}`])
      expect(await worker.begins(line), line.slice(0, 40)).toMatch(
        /is not among the tools that upgrade@note:1 declares/,
      );
    expect(await worker.begins(`cd src && vouch run && vouch work patch 0 '{"a":"$5"}'`)).toBeNull();

    expect(await agent(box, harness, "two").begins("ls")).toBeNull();
    await worker.call("set_status", { status: "todo" });
    expect(await worker.begins("ls")).toBeNull();
  });

  test("cover Vouch's own commands, by what each writes and starts", async () => {
    const { worker, dev } = await holding({ tools: ["tool:Read"] });
    await dev.edit("T-1", { reviews: ["prose:notes/a.md"] });
    const denied = {
      "vouch export -o ledger.jsonl": "would write ledger.jsonl",
      "vouch status && vouch --json backup --output=/tmp/copy": "would write /tmp/copy",
      "vouch work T-1 handoff --file A.md": "would write A.md",
      "vouch init": "would write vouch.toml",
      "vouch review run gates notes --criteria prose": "would call a model",
      "vouch review run gates notes/a.md --criteria prose --force": "would call a model",
      "vouch review run gates notes/a.md --criteria prose --recursive": "would call a model",
      "vouch review run revise notes/a.md": "would call a model",
      "vouch land": "would start other programs",
      "vouch land --dry-run --push": "reach another service",
      "vouch setup claude --remove": "would start other programs",
      "vouch connect --forget": "would start other programs",
      "vouch hook claude": "would start other programs",
      "vouch export --outptu x": "There is no flag",
    };
    for (const [line, why] of Object.entries(denied)) expect(await worker.begins(line), line).toContain(why);
    expect(
      await asks(worker, "mcp__vouch__call_operation", { operation: "work_handoff", input: { file: "A.md" } }),
    ).toMatch(
      /would write A.md\. .* tool:Read\. You may also use vouch commands that write no file and start nothing but the project's checks and the reviews/,
    );
    const allowed = [
      "export",
      "export -o -",
      "run",
      "land --dry-run",
      "land --help",
      "work T-1 handoff",
      "note -",
      "review run gates notes --dry-run",
      "review run gates notes/a.md --criteria prose",
    ];
    for (const line of allowed) expect(await worker.begins(`vouch ${line}`), line).toBeNull();
  });

  test("let Vouch write for a holder who may write, within the scope", async () => {
    const { worker } = await holding({ tools: ["tool:Edit"], scope: ["docs"] });
    expect(await worker.begins("vouch work T-1 handoff --file docs/A.md")).toBeNull();
    expect(await asks(worker, "mcp__vouch__work_handoff", { file: "docs/A.md" })).toBeNull();
    expect(await worker.begins("vouch export -o check.sh")).toMatch(/outside the scope/);
    expect(await worker.begins("vouch export -o x && cd docs")).not.toBeNull();
    expect(await worker.begins("cd docs && vouch export -o x")).toBeNull();
    expect(await worker.begins("cd docs; vouch status")).toBeNull();
    expect(await worker.begins("cd docs && vouch init")).toMatch(/vouch.toml is outside the scope/);
    for (const line of [
      "cd ..; vouch export -o docs/x",
      "cd docs/absent || vouch export -o x",
      "cd docs/absent && vouch status; vouch export -o x",
      "cd docs && vouch export -o ~/x",
    ])
      expect(await worker.begins(line), line).toContain("leaves open where");
  });

  test("are not stopped by a new version without a word beforehand", async () => {
    const { dev, worker } = await holding({});
    await dev.add("Not begun", { definition: "upgrade" });
    const { id, definitions } = await dev.call("propose_definition", { body: definitionText({ tools: ["tool:*"] }) });
    expect(definitions[0].stops).toEqual([{ id: "T-1", holder: "claude" }]);
    expect((await dev.call("verify_definition", { id, dry_run: true })).definitions).toEqual(definitions);
    const questions = [];
    await refused(
      dev.call("verify_definition", { id }, { ask: async (question) => !questions.push(question) }),
      "interrupted",
    );
    expect(questions).toEqual([expect.stringContaining("T-1 (claude)")]);
    expect(await asks(worker, "Read")).toBeNull();
    expect((await dev.call("verify_definition", { id })).notices).toContainEqual(
      expect.objectContaining({ code: "OUT_OF_FORCE", message: expect.stringContaining("T-1 (claude)") }),
    );
  });

  test("bind its subagents, and a second task lifts nothing", async () => {
    const { worker, dev, box } = await holding({ tools: ["tool:Agent", "tool:mcp__docs__*"] });
    await dev.add("Plain");
    const subagent = agent(box.worktree("side"), "claude", "one", "helper");
    await subagent.call("claim_next");
    for (const caller of [worker, subagent]) {
      expect(await asks(caller, "WebFetch")).toMatch(/not among the tools/);
      expect(await asks(caller, "mcp__docs__lookup")).toBeNull();
    }
    expect((await subagent.call("create_task", { title: "More" })).definition).toBe("upgrade@note:1");
  });

  const HALTS = {
    "a newer version": ({ dev }) => define(dev, { tools: ["tool:*"] }),
    "an edit": ({ dev, note }) => dev.call("revise_note", { id: note, body: definitionText({ tools: ["tool:*"] }) }),
    retirement: ({ dev, note }) => dev.call("retire_definition", { id: note }),
    "a withdrawn grant": ({ dev }) => dev.set("grants.tools.claude", ""),
    "a task that it can no longer read": async ({ dev }) => {
      await dev.set("clearance.claude", "secret");
      await dev.edit("T-1", { classification: "secret" });
      await dev.set("clearance.claude", "public");
    },
    "a ledger that cannot be read": ({ sql }) => sql("update ledger_format set version = 99"),
  };

  test.each(Object.keys(HALTS))("are none after %s, but for reading, reporting and letting go", async (cause) => {
    const held = await holding({});
    const { worker } = held;
    expect(await asks(worker, "Read")).toBeNull();
    await HALTS[cause](held);
    const denied = [
      asks(worker, "Read"),
      worker.begins("vouch run"),
      asks(worker, "mcp__vouch__set_status", { status: "done" }),
    ];
    expect(await Promise.all(denied)).toEqual(Array(3).fill(expect.stringContaining("no tool is allowed")));
    expect(await worker.begins("vouch work T-1 show && vouch note 'Stuck' && vouch release")).toBeNull();
    const reads = [
      "status",
      "show T-1",
      "diff T-1",
      "whoami",
      "list",
      "ready",
      "definition list",
      "search x",
      "impact T-1",
    ];
    for (const line of [...reads, "catch-up", "inbox", "mentions", "listen", "config get", "work T-1 render"])
      expect(await worker.begins(`vouch ${line}`), line).toBeNull();
    for (const line of ["export -o x", "doctor", "run", "add Other"])
      expect(await worker.begins(`vouch ${line}`), line).toContain("no tool is allowed");
    expect(
      await asks(worker, "mcp__vouch__call_operation", { operation: "set_status", input: { status: "todo" } }),
    ).toBeNull();
  });

  test("come back when the task is moved, as the new version has them", async () => {
    const { worker, dev } = await holding({});
    await define(dev, { tools: ["tool:Grep"] });
    await dev.call("move_to_definition", { name: "upgrade" });
    expect([await asks(worker, "Grep"), await asks(worker, "Read")]).toEqual([
      null,
      expect.stringContaining("upgrade@note:2"),
    ]);
  });

  test("bind a session whose task got its definition from someone else, and one that cannot read it files nothing", async () => {
    const { worker, dev } = await holding({});
    await worker.call("set_status", { status: "todo" });
    await dev.add("Plain");
    await worker.call("set_status", { task: "T-2", status: "doing" });
    expect(await worker.begins("ls")).toBeNull();
    await dev.edit("T-2", { definition: "upgrade" });
    expect(await worker.begins("ls")).toMatch(/not among the tools/);
    await dev.set("clearance.claude", "secret");
    await dev.edit("T-2", { classification: "secret" });
    await dev.set("clearance.claude", "public");
    await refused(worker.call("create_task", { title: "Free" }), "not_allowed");
  });
});

test("with a broken ledger the executable fails closed for a known holder alone", () => {
  const box = sandbox({ ...PROJECT, "upgrade.md": definitionText({ scope: ["src"], acceptance: [] }) });
  box.sh(
    "vouch definition propose upgrade.md && vouch definition verify upgrade && vouch config set grants.tools.claude '*'",
  );
  box.sh("vouch add Upgrade --definition upgrade && vouch next --agent claude --session holder");
  const answer = (session_id, tool_name = "Read") => {
    const input = JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id,
      tool_name,
      tool_input: { file_path: "README" },
    });
    return box.exec([process.execPath, CLI, "hook", "claude"], { input }).stdout;
  };
  expect(answer("holder", "Edit")).toMatch(/"deny".*outside the scope/);
  box.write(".git/vouch/ledger.db", "not a database ".repeat(100));
  expect(answer("holder")).toMatch(/"deny".*cannot be read/);
  expect(JSON.parse(answer("other"))).toEqual({ systemMessage: expect.stringContaining("this hook did nothing") });
  box.sh("rm .git/vouch/ledger.db");
  expect(answer("holder")).toMatch(/"deny".*is gone/);
});
