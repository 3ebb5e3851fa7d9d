import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { loadOperations } from "../../src/app/operations.ts";
import { ledgerOperations } from "../../src/ledger/operations.ts";
import { agent } from "../support/agents.ts";
import { CLI, sandbox } from "../support/sandbox.ts";

const operations = await loadOperations();

const SHELL_ONLY = [
  "check_change",
  "run_checks",
  "recheck",
  "blame",
  "land",
  "connect",
  "import_tasks",
  "sync_github",
  "resolve_sync_conflict",
  "export_ledger",
  "backup_ledger",
  "attest",
  "verify_attestation",
  "setup_harness",
  "tidy_content",
  "doctor",
  "run_worker",
  "artifact_review_fresh",
  "prose_review_fresh",
  "review_change",
  "write_recap",
  "review_gates",
  "review_full_pass",
  "review_revise",
  "review_approve",
  "review_retry",
  "review_acknowledge",
];
const OFFERED = Object.keys(operations).filter((name) => !SHELL_ONLY.includes(name));

async function connect({ cwd, env }, ...flags) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp", ...flags], cwd, env }));
  onTestFinished(() => client.close());
  async function call(name, args = {}, _meta = undefined) {
    const { content, structuredContent, isError = false } = await client.callTool({ name, arguments: args, _meta });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(isError).toBe("error" in structuredContent);
    return structuredContent;
  }
  return { client, call, relay: (operation, input) => call("call_operation", { operation, input }) };
}

async function withTask() {
  const box = sandbox();
  await box.vouch("add", "Fix the discount");
  return box;
}

test("the default list is small, and through two of its tools reaches every operation", async () => {
  const { client, call, relay } = await connect(await withTask());
  const { tools } = await client.listTools();
  expect(tools.length).toBeLessThanOrEqual(12);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(8000);
  expect(client.getInstructions().length).toBeLessThan(500);

  expect(Object.keys((await call("describe_operation")).operations)).toEqual(OFFERED);
  for (const operation of OFFERED)
    expect((await call("describe_operation", { operation })).input_schema.type, operation).toBe("object");
  expect(await relay("update_task", { task: "T-1", title: "Renamed" })).toMatchObject({ title: "Renamed" });
  expect((await relay("update_tasks", {})).error.hint).toContain("update_task");
  expect((await call("create_task", { title: 7 })).error.code).toBe("invalid_input");
});

test("`--tools all` lists each by name, with a schema that every harness takes", async () => {
  const { client } = await connect(await withTask(), "--tools", "all");
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([...OFFERED, "describe_operation", "call_operation"]);
  for (const { name, inputSchema, annotations } of tools.slice(0, -2)) {
    const { type, properties, required, ...rest } = inputSchema;
    expect([name, type, rest]).toEqual([name, "object", {}]);
    expect(JSON.stringify(properties)).not.toContain("$ref");
    expect(annotations.readOnlyHint).toBe(operations[name].effect === "read");
    expect(`mcp__vouch__${name}`.length).toBeLessThan(64);
  }
});

test("no pass can be typed in, no check is run, and the caller is never the person", async () => {
  const box = await withTask();
  box.write("check.sh", "touch ran\n");
  const { call, relay } = await connect(box, "--tools", "all");
  expect((await call("claim_next")).holder).toBe("agent");
  const pass = { task: "T-1", check: "build", outcome: "passed", measured: { result: { outcome: "passed" } } };
  const hidden = [...SHELL_ONLY, ...Object.keys(ledgerOperations).filter((name) => !(name in operations))];
  expect(hidden).toContain("finish_run");
  for (const name of [...hidden, "constructor"]) {
    expect(await relay(name, {}), name).toHaveProperty("error");
    expect(await call(name, {}), name).toHaveProperty("error");
  }
  for (const name of ["verify_check", "task_status", "set_status"])
    expect((await relay(name, pass)).error.code).toBe("invalid_input");
  expect((await relay("verify_check", { check: "build", tool_call: "made-up" })).error.code).toBe("not_proof");
  expect((await relay("set_config", { key: "proof.binding", value: "strict" })).error.code).toBe("not_allowed");
  expect((await call("set_status", { status: "done", handoff_notes: "All pass." })).verdict).toBe("unverified");
  expect(box.has("ran")).toBe(false);
});

test("it judges and names the worktree that the agent works in", async () => {
  const box = (await withTask()).with({ CLAUDE_CODE_SESSION_ID: "one" });
  const [side, other] = [box.worktree("side"), box.worktree("other")];
  const { call } = await connect(box);
  expect((await call("claim_next")).worktree).toBe(box.cwd);
  side.write("src/price.js", "// fixed\n");
  await side.vouch("run");
  expect(await call("task_status")).toMatchObject({ worktree: side.cwd, verdict: "verified" });
  expect(await call("task_status", { cwd: "../other/src" })).toMatchObject({
    worktree: other.cwd,
    verdict: "unverified",
  });
  expect((await call("task_status", { cwd: sandbox().cwd })).error.code).toBe("not_allowed");

  await agent(box).begin("resume");
  await agent(other).runs("ls");
  expect((await call("task_status")).worktree).toBe(other.cwd);
});

test("with neither hooks nor a session, it still finds a claim that was made in another worktree", async () => {
  const box = await withTask();
  const side = box.worktree("side");
  const { call } = await connect(box);
  await call("claim_next", { cwd: side.cwd });
  expect(await call("task_status")).toMatchObject({ task: "T-1", worktree: side.cwd });
});

test("it follows a clear, and tells subagents apart by the hook before their call", async () => {
  const box = await withTask();
  await box.vouch("add", "Second");
  const first = agent(box);
  await first.begin();
  const { call } = await connect(first.place);
  await call("claim_next");
  const cleared = agent(box, "claude", "two");
  await cleared.begin("clear");
  await cleared.runs("sh check.sh");
  expect(await call("task_status")).toMatchObject({ task: "T-1", verdict: "verified" });

  const side = box.worktree("side");
  const use = { tool_name: "mcp__vouch__claim_next", tool_use_id: "toolu_1", tool_input: {} };
  await agent(side, "claude", "two", "helper").hook("PreToolUse", use);
  expect(await call("claim_next", {}, { "claudecode/toolUseId": "toolu_1" })).toMatchObject({
    id: "T-2",
    worktree: side.cwd,
  });
});

test("an agent gets from a ready task to its handoff, and through a list, by the calls that replies name", async () => {
  const box = await withTask();
  await box.vouch("add", "Second");
  const { call } = await connect(box);
  const follow = (step) => call(step.slice(0, step.indexOf(" ")), JSON.parse(step.slice(step.indexOf(" "))));
  const first = await call("list_tasks", { limit: 1 });
  const second = await follow(first.more);
  expect([...first.items, ...second.items].map(({ id }) => id).sort()).toEqual(["T-1", "T-2"]);

  expect((await call("task_status")).error.hint).toBe("Name one, or take one with: claim_next {}");
  expect(await follow((await call("read", { id: "T-1" })).next)).toMatchObject({ id: "T-1", status: "doing" });
  expect((await call("task_status")).next).toBe("In your shell: vouch run build");
  await box.vouch("run", "--agent", "agent");
  expect(await follow((await call("task_status")).next)).toMatchObject({ status: "done", verdict: "verified" });
});

test("what only a person may do stays a command, for the agent to pass on", async () => {
  const { relay } = await connect(await withTask());
  await relay("set_contract", { mode: "inspect" });
  expect((await relay("set_contract", { mode: "execute" })).error.hint).toContain("vouch contract --mode execute");
});

test("a single text is taken where a list is wanted, at any depth", async () => {
  const { call, relay } = await connect(await withTask());
  const trail = { proof: { checked: "By eye" } };
  expect(await call("create_task", { title: "Second", after: "T-1", labels: '["a","b"]', trail })).toMatchObject({
    after: ["T-1"],
    labels: ["a", "b"],
  });
  expect((await relay("list_tasks", { labels: "a", status: "todo" })).total).toBe(1);
  expect((await call("create_task", { title: '["Third"]' })).title).toBe('["Third"]');
});

test("a long reply is cut in its texts alone, and can be had whole", async () => {
  const { call } = await connect(await withTask());
  const description = "word ".repeat(5000).trim();
  await call("create_task", { title: "Long", description });
  const short = await call("read", { id: "T-2" });
  expect(JSON.stringify(short).length).toBeLessThan(8000);
  expect(short.notices).toMatchObject([{ code: "SHORTENED" }]);
  expect((await call("read", { id: "T-2", full: true })).description).toBe(description);
});

test("it answers what it was asked, and ends when its input closes, even while it listens", async () => {
  const { child, ended } = (await withTask()).start("mcp");
  const clientInfo = { name: "gemini-cli-mcp-client", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "claim_next", arguments: { wait_for_previous: true } } },
    { id: 3, method: "tools/call", params: { name: "listen", arguments: { timeout: "1h" } } },
  ];
  child.stdin.end(
    `not JSON\n${messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("")}`,
  );
  const { status, stdout } = await ended;
  const replies = stdout.trim().split("\n").map(JSON.parse);
  expect([status, replies.find(({ id }) => id === 2).result.structuredContent.holder]).toEqual([0, "gemini"]);
});
