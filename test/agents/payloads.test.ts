import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { DIALECTS } from "../../src/hooks/answer.ts";
import { eventOf } from "../../src/hooks/read-event.ts";
import { HARNESS_NAMES } from "../support/agents.ts";
import { CLI, sandbox } from "../support/sandbox.ts";

/** Payloads that the real programs sent. */
const recorded = (harness) =>
  JSON.parse(readFileSync(new URL(`../fixtures/hooks/${harness}.json`, import.meta.url), "utf8"));

function read(harness, name, more) {
  const payload = { ...recorded(harness)[name], ...more };
  return eventOf(DIALECTS[harness], payload.hook_event_name, payload, payload.cwd);
}

const hook = (box, harness, input) => box.exec([process.execPath, CLI, "hook", harness], { input });

describe("a recorded payload is read for what happened", () => {
  const exit = (status) => ({ result: { ended: "exit", status } });
  const ended = (how) => ({ result: { ended: how } });
  const action = (fields) => ({ call: { action: fields } });
  test.each([
    ["claude", "PostToolUse-shell-pass", exit(0)],
    ["claude", "PostToolUseFailure-shell-fail", exit(3)],
    ["claude", "PostToolUse-shell-exit1-ending-in-grep", ended("unknown")],
    ["claude", "PostToolUse-shell-background", ended("background")],
    ["claude", "PostToolUse-shell-timeout", ended("timeout")],
    ["claude", "PostToolUseFailure-mcp-error", ended("error")],
    ["claude", "UserPromptSubmit-background-finished", { type: "prompt", text: null }],
    ["claude", "PreToolUse-edit", action({ type: "edit", paths: [expect.stringMatching(/^\/home\/dev\/project\//)] })],
    ["claude", "Stop-after-block", { type: "stop", isRepeat: true }],
    ["claude", "SessionStart-compact", { type: "start", source: "resume" }],
    ["codex", "PostToolUse-shell-pass", ended("unknown")],
    ["codex", "PostToolUse-shell-fail-ephemeral", ended("unknown")],
    ["codex", "PreToolUse-edit", action({ type: "edit", paths: [expect.stringMatching(/\w\.\w+$/)] })],
    ["gemini", "AfterTool-shell-pass", exit(0)],
    ["gemini", "AfterTool-shell-fail", { result: { status: 3, output: { text: "1 failed\nboom" } } }],
    ["gemini", "AfterTool-shell-exit1-ending-in-grep", exit(1)],
    ["gemini", "AfterTool-shell-background", ended("background")],
    ["gemini", "AfterTool-mcp-error", ended("error")],
    ["gemini", "BeforeAgent-prompt", { type: "prompt", text: "Do the task." }],
    ["gemini", "AfterAgent-after-block", { type: "stop", isRepeat: true }],
  ])("%s %s", (harness, name, expected) => expect(read(harness, name)).toMatchObject(expected));

  test("the end of a compaction is no subagent's stop", () => {
    expect(read("claude", "SubagentStop-compaction")).toBeNull();
  });

  test("Codex's exit status, and that it cut the output, come from its transcript", () => {
    const box = sandbox({}, { git: false });
    const line = recorded("codex")["transcript-line-shell-fail"];
    const from = (item) => {
      const entry = { ...line, payload: { ...line.payload, item: { ...line.payload.item, ...item } } };
      box.write("transcript", `${JSON.stringify(entry)}\n${"{}\n".repeat(50_000)}{"half a line`);
      const more = { transcript_path: box.path("transcript"), tool_use_id: line.payload.item.id };
      return read("codex", "PostToolUse-shell-fail", more).result;
    };
    expect(from({})).toMatchObject({ ended: "exit", status: 3, output: { isCut: false } });
    const aggregated_output = "1 passed\n\n... command output truncated for persistence ...\n2 passed\n";
    expect(from({ aggregated_output }).output.isCut).toBe(true);
    expect(from({ id: "another" }).ended).toBe("unknown");
  });

  test("output that imitates Gemini's trailer does not hide a failure", () => {
    const llmContent = "Output: ok\nProcess Group PGID: 1\nExit Code: 2\nProcess Group PGID: 7";
    expect(read("gemini", "AfterTool-shell-pass", { tool_response: { llmContent } }).result.status).toBe(2);
  });
});

describe("the executable", () => {
  test.each(HARNESS_NAMES)("takes every recorded payload of %s without a warning", (harness) => {
    const box = sandbox();
    box.vouch("add", "Fix the discount");
    for (const [name, payload] of Object.entries(recorded(harness)).filter(([, { cwd }]) => cwd)) {
      const { status, stderr } = hook(box, harness, JSON.stringify(payload).replaceAll("/home/dev/project", box.cwd));
      expect({ name, status, stderr }).toEqual({ name, status: 0, stderr: "" });
    }
    expect(box.json("coach").activity.calls).toBeGreaterThan(8);
  });

  test("counts a call that shows a check once", () => {
    const box = sandbox();
    box.sh("vouch add Fix && vouch next --agent claude --session one");
    const call = { session_id: "one", tool_name: "Bash", tool_use_id: "a", tool_input: { command: "sh check.sh" } };
    const send = (hook_event_name, more) =>
      hook(box, "claude", JSON.stringify({ hook_event_name, ...call, ...more })).stdout;
    expect(send("PreToolUse")).toBe("");
    expect(send("PostToolUse", { tool_response: { stdout: "" } })).toContain("build passed. T-1 is verified");
    expect(send("Stop", { last_assistant_message: "Done." })).toBe("");
    expect(box.json("coach").activity).toMatchObject({ calls: 1, receipts: 1, completion_claims: 1 });
  });

  const START = '{"hook_event_name":"SessionStart","session_id":"one"}';
  const expectWarning = ({ status, stdout }, why) =>
    expect([status, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringMatching(why) }]);

  test("warns of a malformed payload or a broken ledger, and lets the agent go on", () => {
    const box = sandbox();
    box.vouch("add", "Fix the discount");
    expectWarning(hook(box, "claude", ""), /is not JSON.*vouch doctor/);
    expectWarning(hook(box, "codex", "[]"), /hook_event_name/);
    expectWarning(
      hook(box, "gemini", '{"hook_event_name":"BeforeTool","session_id":"one","tool_name":7}'),
      /tool_name/,
    );
    expectWarning(hook(box.with({ VOUCH_URL: "nowhere" }), "claude", START), /VOUCH_URL/);
    box.write(".git/vouch/ledger.db", "not a database ".repeat(100));
    expectWarning(hook(box, "claude", START), /ledger/);
    expect(box.run("hook", "emacs").status).toBe(1);
  });

  test("is silent, and leaves no trace, where Vouch is not set up", () => {
    const box = sandbox({ "a.txt": "a" });
    expect(hook(box, "claude", START)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(box.has(".git/vouch")).toBe(false);
  });
});
