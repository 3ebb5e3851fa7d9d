import { appendFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { openObserver } from "../../src/app/hook-observer.ts";
import { describeCommand } from "../../src/cli/parser/describe-command.ts";
import { HOOKED_HARNESSES } from "../../src/harnesses/index.ts";
import { answerHook } from "../../src/hooks/answer-hook.ts";
import { openVouch } from "../../src/index.ts";

let serial = 0;

const COMMON = { prompt: "UserPromptSubmit", before: "PreToolUse", after: "PostToolUse", stop: "Stop" };

/** What each harness sends, after the payloads in fixtures/hooks. */
const HARNESSES = {
  claude: {
    events: COMMON,
    shellEnv: (session) => ({ CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session }),
    shell: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    edit: (file_path) => ({ tool_name: "Write", tool_input: { file_path } }),
    result: ({ status, stdout }) =>
      status === 0
        ? { tool_response: { stdout, stderr: "", interrupted: false }, duration_ms: 50 }
        : { hook_event_name: "PostToolUseFailure", error: `Exit code ${status}\n${stdout}`, duration_ms: 50 },
  },
  codex: {
    events: COMMON,
    shellEnv: (session, subagent) => ({ CODEX_SESSION_ID: session, CODEX_THREAD_ID: subagent ?? session }),
    shell: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    edit: (path) => ({ tool_name: "apply_patch", tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n` } }),
    result({ status, stdout }, id, transcript_path) {
      const item = { id, exit_code: status, aggregated_output: stdout };
      appendFileSync(transcript_path, `${JSON.stringify({ payload: { type: "item_completed", item } })}\n`);
      return { tool_response: stdout, transcript_path };
    },
  },
  gemini: {
    events: { prompt: "BeforeAgent", before: "BeforeTool", after: "AfterTool", stop: "AfterAgent" },
    stopping: (prompt_response) => ({ prompt_response }),
    shellEnv: () => ({ GEMINI_CLI: "1" }),
    shell: (command) => ({ tool_name: "run_shell_command", tool_input: { command }, tool_use_id: undefined }),
    edit: (file_path) => ({ tool_name: "write_file", tool_input: { file_path }, tool_use_id: undefined }),
    result: ({ status, stdout }) => ({
      tool_response: {
        llmContent: `Output: ${stdout}${status ? `\nExit Code: ${status}` : ""}\nProcess Group PGID: 9`,
      },
    }),
  },
  copilot: {
    events: COMMON,
    shellEnv: (session) => ({ COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: session }),
    shell: (command) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: undefined }),
    edit: (path) => ({ tool_name: "Write", tool_input: { path }, tool_use_id: undefined }),
    result: ({ status, stdout }) => ({
      tool_result: { text_result_for_llm: `${stdout}\n<shellId: 1 completed with exit code ${status}>` },
    }),
    stopping(content, transcript_path) {
      const timestamp = new Date().toISOString();
      const entries = [
        { type: "assistant.message", data: { content } },
        { type: "hook.start", data: { hookType: "agentStop" }, timestamp },
      ];
      appendFileSync(transcript_path, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
      return { transcript_path, timestamp };
    },
  },
  opencode: {
    events: COMMON,
    shellEnv: (session, subagent) => ({ OPENCODE_SESSION_ID: session, OPENCODE_THREAD_ID: subagent ?? session }),
    shell: (command) => ({ tool_name: "bash", tool_input: { command } }),
    edit: (filePath) => ({ tool_name: "write", tool_input: { filePath } }),
    result: ({ status, stdout }) => ({ tool_response: { output: stdout, metadata: { exit: status } } }),
  },
  cursor: {
    events: {
      start: "sessionStart",
      prompt: "beforeSubmitPrompt",
      before: "preToolUse",
      after: "postToolUse",
      stop: "stop",
      end: "sessionEnd",
    },
    shellEnv: () => ({ CURSOR_AGENT: "1" }),
    shell: (command) => ({ tool_name: "Shell", tool_input: { command } }),
    edit: (file_path) => ({ tool_name: "Write", tool_input: { file_path } }),
    result: ({ status, stdout }) => ({ tool_output: JSON.stringify({ exitCode: status, stdout }) }),
    async stopping(text, _, hook, { stop_hook_active }) {
      await hook("afterAgentResponse", { text });
      return { status: "completed", loop_count: stop_hook_active ? 1 : 0 };
    },
    afterPrompt: (hook) => hook("postToolUse", { tool_name: "Read" }),
  },
};

/** Taken from the registry, so that the tests of sessions fail for a harness that is missing above. */
export const HARNESS_NAMES = HOOKED_HARNESSES;

const textOf = (answer) => {
  const { additionalContext, permissionDecisionReason } = answer?.hookSpecificOutput ?? answer ?? {};
  const { reason, additional_context, agent_message, followup_message } = answer ?? {};
  return (
    additionalContext ??
    permissionDecisionReason ??
    reason ??
    additional_context ??
    agent_message ??
    followup_message ??
    null
  );
};

/** A session as its harness would report it. Commands and edits really happen; each act returns what Vouch said to it. */
export function agent(box, harness = "claude", session = "one", subagent = undefined) {
  const {
    events,
    shellEnv,
    shell,
    edit,
    result,
    afterPrompt,
    stopping = (text) => ({ last_assistant_message: text }),
  } = HARNESSES[harness];
  const transcript = `${box.home}/transcript.jsonl`;
  const place = box.with(shellEnv(session, subagent));
  const [observer, vouch] = [openObserver(box, describeCommand), openVouch(place)];
  onTestFinished(() => Promise.all([observer.close(), vouch.close()]));
  const hook = async (hook_event_name, more) => {
    const payload = { hook_event_name, session_id: session, agent_id: subagent, cwd: box.cwd, ...more };
    return textOf(await answerHook(observer, harness, payload, box.env));
  };

  async function useTool(asked, act, reported) {
    self.lastCall = `call-${++serial}`;
    const call = { tool_use_id: self.lastCall, ...asked };
    const denial = await hook(events.before, call);
    return denial ?? hook(events.after, { ...call, ...(await act(call.tool_use_id)), ...reported });
  }

  const self = {
    /** The shell that the harness gives it. */
    place,
    lastCall: null,
    hook,
    useTool,
    begin: (source = "startup") => hook(events.start ?? "SessionStart", { source }),
    end: () => hook(events.end ?? "SessionEnd"),
    hears: async (prompt) => (await hook(events.prompt, { prompt })) ?? afterPrompt?.(hook) ?? null,
    says: async (message, more = {}) =>
      hook(subagent ? "SubagentStop" : events.stop, {
        ...(await stopping(message, transcript, hook, more)),
        stop_hook_active: false,
        ...more,
      }),
    /** `reported` overrides what the harness says afterwards. */
    runs: (line, reported) =>
      useTool(shell(line), (id) => result(place.exec(["sh", "-c", `exec 2>&1\n${line}`]), id, transcript), reported),
    begins: (line) => hook(events.before, { tool_use_id: `call-${++serial}`, ...shell(line) }),
    writes: (path, text) => useTool(edit(box.path(path)), () => box.write(path, text)),
    /** An operation, as if through the CLI in its shell. */
    async call(name, input = {}) {
      await self.begins("vouch");
      return vouch.call(name, input);
    },
    verdict: async () => (await self.call("task_status")).verdict,
  };
  return self;
}

/** Files T-1, and has a new session of the harness take it. */
export async function atWork(box, harness = "claude", task = {}) {
  const person = openVouch(box);
  onTestFinished(() => person.close());
  await person.call("create_task", { title: "Fix the discount", ...task });
  const worker = agent(box, harness);
  await worker.begin();
  await worker.call("claim_next");
  return { box, person, worker };
}
