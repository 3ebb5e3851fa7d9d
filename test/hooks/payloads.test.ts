import { describe, expect, test } from "vitest";
import { HARNESS_NAMES } from "../support/agents.ts";
import { read, recorded } from "../support/payloads.ts";
import { CLI, sandbox } from "../support/sandbox.ts";

const hook = (box, harness, input) => box.exec([process.execPath, CLI, "hook", harness], { input });

describe("a recorded payload is read for what happened", () => {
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
  test.each(HARNESS_NAMES)(
    "takes every recorded payload of %s without a warning",
    { tags: "slow" },
    async (harness) => {
      const box = sandbox();
      await box.vouch("add", "Fix the discount");
      for (const [name, payload] of Object.entries(recorded(harness)).filter(
        ([, { hook_event_name }]) => hook_event_name,
      )) {
        const { status, stderr } = hook(box, harness, JSON.stringify(payload).replaceAll("/home/dev/project", box.cwd));
        expect({ name, status, stderr }).toEqual({ name, status: 0, stderr: "" });
      }
      expect((await box.json("coach")).activity.calls).toBeGreaterThan(3);
    },
  );

  test("counts a call that shows a check once", async () => {
    const box = sandbox();
    box.sh("vouch add Fix && vouch next --agent claude --session one");
    const call = { session_id: "one", tool_name: "Bash", tool_use_id: "a", tool_input: { command: "sh check.sh" } };
    const send = (hook_event_name, more) =>
      hook(box, "claude", JSON.stringify({ hook_event_name, ...call, ...more })).stdout;
    expect(send("PreToolUse")).toBe("");
    expect(send("PostToolUse", { tool_response: { stdout: "" } })).toContain("build passed. T-1 is verified");
    expect(send("Stop", { last_assistant_message: "Done." })).toBe("");
    expect((await box.json("coach")).activity).toMatchObject({ calls: 1, receipts: 1, completion_claims: 1 });
  });

  const START = '{"hook_event_name":"SessionStart","session_id":"one"}';
  const expectWarning = ({ status, stdout }, why) =>
    expect([status, JSON.parse(stdout)]).toEqual([0, { systemMessage: expect.stringMatching(why) }]);

  test("warns of a malformed payload or a broken ledger, and lets the agent go on", async () => {
    const box = sandbox();
    await box.vouch("add", "Fix the discount");
    expectWarning(hook(box, "claude", ""), /is not JSON.*vouch doctor/);
    expectWarning(hook(box, "codex", "[]"), /hook_event_name/);
    expectWarning(
      hook(box, "gemini", '{"hook_event_name":"BeforeTool","session_id":"one","tool_name":7}'),
      /tool_name/,
    );
    expectWarning(hook(box.with({ VOUCH_URL: "nowhere" }), "claude", START), /VOUCH_URL/);
    box.write(".git/vouch/ledger.db", "not a database ".repeat(100));
    expectWarning(hook(box, "claude", START), /ledger/);
    expect((await box.run("hook", "emacs")).status).toBe(1);
  });

  test("is silent, and leaves no trace, where Vouch is not set up", () => {
    const box = sandbox({ "a.txt": "a" });
    expect(hook(box, "claude", START)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    expect(box.has(".git/vouch")).toBe(false);
  });
});
