// The cases of each harness, under its name in the registry.
//
//   shell     the variables of a command that it starts, and who that shows to be calling
//   mcp       the name of its MCP client, a call's `_meta`, and what that says of the caller
//   payloads  what the payloads in test/fixtures/hooks mean, beyond what every harness's must
//   answered  what it prints after the answer "Hello", for which it used 10 tokens of input and 2 of output, and the
//             `usage` that it writes to a file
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
  copilot: {
    shell: [
      { COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: "one" },
      { session: "one", subagent: null },
    ],
    mcp: ["copilot-cli", {}, {}],
    payloads: {
      "PostToolUse-shell-fail": { result: { status: 3, output: { text: "1 failed\nboom" } } },
      "PostToolUse-shell-long": {
        result: { status: 0, output: { file: expect.stringMatching(/^\/home\/dev\/.*\.txt$/) } },
      },
      "PostToolUse-shell-background": ended("background"),
      "PostToolUseFailure-mcp-error": ended("error"),
      "PreToolUse-edit": action({ type: "edit", paths: ["/home/dev/project/src/new.js"] }),
      "PreToolUse-patch": action({ type: "edit", paths: ["a.txt"] }),
      "PreToolUse-mcp": action({ type: "vouch", operation: "task_status" }),
      "UserPromptSubmit-after-block": { type: "prompt", text: null },
      "Stop-after-block": { type: "stop", isRepeat: true },
    },
    answered: {
      stdout: lines(
        { type: "assistant.message", data: { content: "Hello", toolRequests: [] } },
        { type: "assistant.message", agentId: "a", data: { content: "A subagent's", toolRequests: [] } },
        { type: "result", exitCode: 0 },
      ),
      usage: lines({ modelMetrics: { a: { usage: { inputTokens: 10, outputTokens: 2 } } } }),
    },
    limited: { status: 1, stdout: lines({ type: "session.error", data: { message: "Try later", statusCode: 429 } }) },
  },
  opencode: {
    shell: [
      { OPENCODE: "1", OPENCODE_SESSION_ID: "one", OPENCODE_THREAD_ID: "two" },
      { session: "one", subagent: "two" },
    ],
    mcp: ["opencode", {}, {}],
    payloads: {
      "PostToolUse-shell-pass": exit(0),
      "PostToolUse-shell-fail": exit(3),
      "PostToolUse-shell-timeout": ended("timeout"),
      "PostToolUse-mcp-error": ended("error"),
      "PreToolUse-edit": action({ type: "edit", paths: ["/home/dev/project/src/new.js"] }),
      "PreToolUse-mcp": action({ type: "vouch", operation: "task_status" }),
      Stop: { message: "All done." },
    },
    answered: {
      stdout: lines(
        { type: "text", part: { messageID: "a", text: "Let me see" } },
        { type: "text", part: { messageID: "b", text: "Hello" } },
        {
          type: "step_finish",
          part: { messageID: "b", reason: "stop", tokens: { input: 4, cache: { read: 6 }, output: 2 } },
        },
      ),
    },
    limited: {
      status: 1,
      stdout: lines({ type: "error", error: { data: { message: "Try later", statusCode: 429 } } }),
    },
  },
  cursor: {
    shell: [{ CURSOR_AGENT: "1" }, { session: null, subagent: null }],
    mcp: ["cursor-vscode", {}, {}],
    payloads: {
      "postToolUse-shell-pass": exit(0),
      "postToolUseFailure-shell-timeout": ended("timeout"),
      "preToolUse-edit": action({ type: "edit", paths: ["/home/dev/project/src/price.js"] }),
      "preToolUse-mcp": action({ type: "vouch", operation: "set_status", input: { status: "todo" } }),
      afterAgentResponse: { type: "message", message: "All done." },
      "stop-aborted": { message: "", isRepeat: true },
    },
    answered: { stdout: lines({ is_error: false, result: "Hello", usage: { inputTokens: 10, outputTokens: 2 } }) },
    limited: { status: 1, stderr: "You have hit your usage limit" },
  },
};
