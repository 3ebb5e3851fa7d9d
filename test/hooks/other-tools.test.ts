import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { openObserver } from "../../src/app/hook-observer.ts";
import { answerHook } from "../../src/hooks/answer-hook.ts";
import { openVouch } from "../../src/index.ts";
import { agent, atWork } from "../support/agents.ts";
import { define } from "../support/definitions.ts";
import { recorded } from "../support/payloads.ts";
import { sandbox } from "../support/sandbox.ts";

const asks = (worker, tool_name, tool_input = {}, event = "PreToolUse") =>
  worker.hook(event, { tool_name, tool_input, tool_use_id: "a" });

/** Those of the calls that an inspection lets through. */
async function allowed(calls, harness = "claude") {
  const { worker } = await atWork(sandbox(), harness);
  await worker.hears("Review only.");
  const [passed, event] = [[], harness === "gemini" ? "BeforeTool" : "PreToolUse"];
  for (const call of calls) if ((await asks(worker, call[0], call[1], event)) === null) passed.push(call);
  return passed;
}

const inPowerShell = (lines) => lines.map((command) => ["PowerShell", { command }]);

test("an inspection denies what any tool might change", async () => {
  const calls = [
    ["Monitor", { command: "rm a.js" }],
    ["ExitWorktree", { action: "remove" }],
    ["NewTool"],
    ["mcp__files__write_file", { path: "a.js", content: "" }],
    ["mcp__files__get_or_create"],
    ["mcp__files__find_and_replace"],
    ["mcp__files__view", { content: "" }],
    ["mcp__search__tidy"],
    ["mcp__git__git_commit"],
    ["mcp__shell__run", { command: "touch a.js" }],
    ["mcp__editor__file", { command: "create", path: "a.js" }],
    ["mcp__editor__file", { command: "undo" }],
    ["mcp__not_vouch__tidy"],
    ["mcp__sqlite__query", { sql: "DROP TABLE users" }],
    ["mcp__sqlite__query", { sql: "select 1; call tidy()" }],
    ["mcp__db__query", { query: "/* a */ with gone as (delete from users returning id) select * from gone" }],
    ["mcp__web__fetch", { method: "POST" }],
    ["mcp__files__delete_file", { command: "view", path: "a.js" }],
    ["Bash", { command: "pwsh -Command 'Remove-Item a.js'" }],
    ...inPowerShell([
      "rm a.js",
      "REMOVE-ITEM -Recurse .\\src",
      "'x' | Out-File a.js",
      "Get-ChildItem *.js | ForEach-Object { Set-Content $_ '' }",
      "if (Test-Path a.js) { del a.js }",
      "$made = New-Item a.js",
      "$made=ni a.js",
      "[IO.File]::WriteAllText('a.js', 'x')",
      "(Get-Item a.js).Delete()",
      'Write-Host "$(Remove-Item a.js)"',
      "& 'C:\\Program Files\\Git\\git.exe' commit -m x",
      "Invoke-Expression 'Remove-Item a.js'",
      "Invoke-WebRequest $address -OutFile a.js",
      "cmd /c del a.js",
      "echo x>a.js",
      "@'\nit's\n'@ | Set-Content a.js",
    ]),
  ];
  expect(await allowed(calls)).toEqual([]);
  expect(await allowed([["write_stdin", { chars: "rm a.js\n" }]], "codex")).toEqual([]);
  const inGemini = [["mcp_docs-search_publish"], ["mcp_search_reindex"], ["mcp_search_tidy"]];
  expect(await allowed(inGemini, "gemini")).toEqual([]);
  expect(await allowed([["search_reindex"], ["search_tidy"], ["docs_get_page"]], "opencode")).toEqual([
    ["docs_get_page"],
  ]);
  expect(await allowed([["search-tidy"], ["docs-get_page"]], "copilot")).toEqual([["docs-get_page"]]);
});

test("an inspection lets every tool read", async () => {
  const calls = [
    ...["Agent", "TodoWrite", "Skill", "TaskCreate", "AskUserQuestion", "ExitPlanMode"].map((tool) => [tool]),
    ["Monitor", { command: "tail -f log | grep error" }],
    ["Monitor", { ws: {} }],
    ["ReadMcpResourceTool"],
    ["mcp__files__read_file", { path: "a.js" }],
    ["mcp__forge__get_commit"],
    ["mcp__forge__listMergeRequests"],
    ["mcp__docs__resolve-library-id"],
    ["mcp__git__git_status"],
    ["mcp__x__editor", { command: "view", path: "src/a.js" }],
    ["mcp__sqlite__query", { sql: "SELECT * FROM log WHERE text = 'a; DROP TABLE users';" }],
    ["mcp__docs__search", { query: "drop table syntax" }],
    ["mcp__shell__run", { command: "git log" }],
    ...inPowerShell([
      "Get-ChildItem -Recurse .\\src | Where-Object { $_.Length -gt 5 } | Format-Table",
      "git status 2>$null",
      "Select-String 'Remove-Item; rm > a' a.ps1 # then del it",
      "npm test 2>&1 | Out-String",
    ]),
  ];
  expect(await allowed(calls)).toEqual(calls);
  const own = [["update_plan"], ["collaborationlist_agents"], ["write_stdin", { chars: "" }]];
  expect(await allowed(own, "codex")).toEqual(own);
});

test("no tool is a way round a definition's tools or its scope", async () => {
  const tools = ["tool:mcp__files__*", "tool:mcp__forge__create_issue"];
  const box = sandbox();
  const person = openVouch(box);
  onTestFinished(() => person.close());
  await define(person, { tools, scope: ["src"] });
  await box.vouch("config", "set", "grants.tools.claude", "*");
  const { worker } = await atWork(box, "claude", { definition: "upgrade" });
  const undeclared = [
    ["mcp__not_vouch__read"],
    ["mcp__notes__vouch_read"],
    ["mcp__shell__run", { command: "vouch status" }],
    ...inPowerShell(["vouch note (Get-Content secret)", 'vouch note "$env:KEY"', "vouch status; ls"]),
  ];
  for (const call of undeclared)
    expect(await asks(worker, ...call), JSON.stringify(call)).toMatch(/not among the tools/);
  for (const input of [{ path: "README" }, { source: "src/a", destination: "b" }, { files: [{ filePath: "../a" }] }])
    expect(await asks(worker, "mcp__files__move", input)).toMatch(/outside the scope/);
  const unified = (path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n--- old\n+new\n`;
  const waysToName = (path) => [
    { pathInProject: path, oldText: "a", newText: "b" },
    { patch: unified(path) },
    { input: `*** Begin Patch\n*** Update File: ${path}\n` },
    { uri: pathToFileURL(box.path(path)).href },
    { files: { [path]: "x" } },
    { target: path },
  ];
  for (const input of [...waysToName("lib/a.js"), { files: { Makefile: "x" } }])
    expect(await asks(worker, "mcp__files__change", input), JSON.stringify(input)).toMatch(/outside the scope/);
  const fine = [
    ...waysToName("src/a.js").map((input) => ["mcp__files__change", input]),
    ["mcp__files__write_file", { path: "src/a.md", content: unified("lib/a.js") }],
    ["mcp__files__write_file", { path: "src/a.js" }],
    ["mcp__files__read_file", { path: "README" }],
    ["mcp__forge__create_issue", { title: "A" }],
    ["mcp__plugin_tasks_vouch__task_status"],
    ...inPowerShell(["vouch note 'It costs $5'"]),
  ];
  for (const call of fine) expect(await asks(worker, ...call), JSON.stringify(call)).toBeNull();
});

test("a check that another tool runs earns no receipt, and the agent is told so", async () => {
  const { worker } = await atWork(sandbox());
  for (const tool_name of ["Monitor", "PowerShell", "mcp__shell__run"]) {
    const call = { tool_name, tool_input: { command: "sh check.sh" } };
    expect(await worker.useTool(call, () => ({ tool_response: { stdout: "" } })), tool_name).toContain(
      "earned no receipt",
    );
  }
  expect(await worker.verdict()).toBe("unverified");
});

test("a subagent of Copilot's subagent is bound by the person's inspection", async () => {
  const { worker, box } = await atWork(sandbox(), "copilot");
  await worker.hears("Review only.");
  const call = { tool_name: "Bash", tool_input: { command: "touch a" } };
  for (const [name, parent_agent_id] of [
    ["child", "one"],
    ["grandchild", "child"],
  ])
    expect(await agent(box, "copilot", name, name).hook("PreToolUse", { ...call, parent_agent_id })).toMatch(
      /read-only/,
    );
});

test.each([
  ["copilot", "SessionStart", "COPILOT_PROJECT_DIR", "additionalContext"],
  ["cursor", "sessionStart", "CURSOR_PROJECT_DIR", "additional_context"],
])(
  "Claude Code's hook answers %s in its dialect, unless that has a hook of its own",
  async (harness, event, variable, key) => {
    const box = sandbox();
    await box.vouch("setup", "claude");
    const place = box.with({ [variable]: box.cwd });
    const observer = openObserver(place);
    onTestFinished(observer.close);
    const payload = JSON.parse(JSON.stringify(recorded(harness)[event]).replaceAll("/home/dev/project", box.cwd));
    const answer = (name, sent = payload) => answerHook(observer, name, sent, place.env);
    expect(Object.keys(await answer("claude"))).toEqual([key]);
    await box.vouch("setup", harness);
    expect([await answer("claude"), Object.keys(await answer(harness))]).toEqual([null, [key]]);
    const own = { ...recorded("claude")["SessionStart-compact"], cwd: box.cwd };
    expect(Object.keys(await answer("claude", own))).toEqual(["hookSpecificOutput"]);
  },
);
