// The cases of each harness, under its name in the registry. One that is only recognised needs only `shell`.
//
//   shell     the variables of a command that it starts, and who that shows to be calling
//   mcp       the name of its MCP client, a call's `_meta`, and what that says of the caller
//   payloads  what the payloads in test/fixtures/hooks mean, beyond what every harness's must
//   answered  what it prints after the answer "Hello", for which it used 10 tokens of input and 2 of output
//   limited   what it prints at a usage limit

import { expect } from "vitest";

const exit = (status) => ({ result: { ended: "exit", status } });
const ended = (how) => ({ result: { ended: how } });
const action = (fields) => ({ call: { action: fields } });
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");

export const CASES = {
  claude: {
    shell: [
      { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" },
      { session: "one", subagent: null },
    ],
    mcp: ["claude-code", { "claudecode/toolUseId": "a" }, { call: "a" }],
    payloads: {
      "PostToolUse-shell-pass": exit(0),
      "PostToolUseFailure-shell-fail": exit(3),
      "PostToolUse-shell-exit1-ending-in-grep": ended("unknown"),
      "PostToolUse-shell-background": ended("background"),
      "PostToolUse-shell-timeout": ended("timeout"),
      "PostToolUseFailure-mcp-error": ended("error"),
      "UserPromptSubmit-background-finished": { type: "prompt", text: null },
      "PreToolUse-edit": action({ type: "edit", paths: [expect.stringMatching(/^\/home\/dev\/project\//)] }),
      "Stop-after-block": { type: "stop", isRepeat: true },
      "SessionStart-compact": { type: "start", source: "resume" },
    },
    answered: {
      stdout: lines({
        is_error: false,
        result: "Hello",
        usage: { input_tokens: 4, cache_read_input_tokens: 6, output_tokens: 2 },
      }),
    },
    limited: { status: 1, stdout: lines({ is_error: true, result: "Try later", api_error_status: 429 }) },
  },
  codex: {
    shell: [
      { CODEX_SESSION_ID: "one", CODEX_THREAD_ID: "two" },
      { session: "one", subagent: "two" },
    ],
    mcp: [
      "codex-mcp-client",
      { sessionId: "one", threadId: "two", callId: "a" },
      { session: "one", subagent: "two", call: "a" },
    ],
    payloads: {
      "PostToolUse-shell-pass": ended("unknown"),
      "PostToolUse-shell-fail-ephemeral": ended("unknown"),
      "PreToolUse-edit": action({ type: "edit", paths: [expect.stringMatching(/\w\.\w+$/)] }),
    },
    answered: {
      stdout: lines(
        { type: "item.completed", item: { type: "agent_message", text: "Hello" } },
        { type: "turn.completed", usage: { input_tokens: 10, output_tokens: 2 } },
      ),
    },
    limited: { status: 1, stdout: lines({ type: "turn.failed", error: { message: "You have hit your usage limit" } }) },
  },
  gemini: {
    shell: [{ GEMINI_CLI: "1" }, { session: null, subagent: null }],
    mcp: ["gemini-cli-mcp-client", {}, {}],
    payloads: {
      "AfterTool-shell-pass": exit(0),
      "AfterTool-shell-fail": { result: { status: 3, output: { text: "1 failed\nboom" } } },
      "AfterTool-shell-exit1-ending-in-grep": exit(1),
      "AfterTool-shell-background": ended("background"),
      "AfterTool-mcp-error": ended("error"),
      "BeforeAgent-prompt": { type: "prompt", text: "Do the task." },
      "AfterAgent-after-block": { type: "stop", isRepeat: true },
    },
    answered: {
      stdout: lines({
        response: "Hello",
        stats: { models: { a: { tokens: { prompt: 10, candidates: 1, thoughts: 1 } } } },
      }),
    },
    limited: { status: 173, stderr: lines({ error: { message: "Try later" } }) },
  },
  cursor: { shell: [{ CURSOR_AGENT: "1" }, { session: null, subagent: null }] },
};
