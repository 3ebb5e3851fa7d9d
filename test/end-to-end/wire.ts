// How each provider's API carries a turn: which requests are the agent's own, and how a step is sent as the answer.

let serial = 0;
const newId = (prefix) => `${prefix}_${++serial}`;

const texts = (content) =>
  typeof content === "string" ? [content] : (content ?? []).map((part) => part.text ?? part.encrypted_content ?? "");

const claude = {
  route: /^\/v1\/messages(\?|$)/,
  isAgent: ({ tools }) => tools?.length > 0,
  conversation: ({ messages }) => messages,
  prompts: ({ messages }) => messages.filter(({ role }) => role === "user").flatMap(({ content }) => texts(content)),
  call(step) {
    if (step.shell) return ["Bash", { command: step.shell, timeout: step.timeout, run_in_background: step.background }];
    if (step.write) return ["Write", { file_path: step.path, content: step.content }];
    return step.mcp && [`mcp__vouch__${step.mcp}`, step.input ?? {}];
  },
  events({ model }, { text, tokens = 100, stop }, call) {
    const usage = { input_tokens: tokens, output_tokens: 10 };
    const [content_block, delta] = call
      ? [
          { type: "tool_use", id: newId("toolu"), name: call[0], input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call[1]) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    return [
      {
        type: "message_start",
        message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      {
        type: "message_delta",
        delta: {
          stop_reason: call ? "tool_use" : ({ truncated: "max_tokens", refused: "refusal" }[stop] ?? "end_turn"),
        },
        usage,
      },
      { type: "message_stop" },
    ];
  },
};

const codex = {
  route: /^\/v1\/responses(\?|$)/,
  isAgent: ({ tools, input }) => /"name":"exec"/.test(JSON.stringify([tools, input.filter((item) => item.tools)])),
  conversation: ({ input }) => input.filter((item) => !item.tools),
  prompts: ({ input }) =>
    input
      .filter(({ role, type }) => role === "user" || type === "agent_message")
      .flatMap(({ content }) => texts(content)),
  call(step) {
    const added = step.content?.replace(/\n$/, "").replace(/^/gm, "+");
    if (step.shell) return ["exec_command", { cmd: step.shell, yield_time_ms: 60_000 }];
    if (step.write) return ["apply_patch", `*** Begin Patch\n*** Add File: ${step.write}\n${added}\n*** End Patch\n`];
    return step.mcp && [`mcp__vouch__${step.mcp}`, step.input ?? {}];
  },
  events(_, { text, tokens = 100, tool, namespace, stop }, call) {
    const [name, input] = call ?? [];
    // The model writes JavaScript, which calls the real tool.
    const script = `text(await tools.${name}(${JSON.stringify(input)}))`;
    const item = tool
      ? { type: "function_call", call_id: newId("call"), name, namespace, arguments: JSON.stringify(input) }
      : call
        ? { type: "custom_tool_call", call_id: newId("call"), name: "exec", input: script }
        : { type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] };
    const [id, usage] = [newId("resp"), { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 }];
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      stop
        ? {
            type: "response.incomplete",
            response: {
              id,
              usage,
              incomplete_details: { reason: stop === "refused" ? "content_filter" : "max_output_tokens" },
            },
          }
        : { type: "response.completed", response: { id, usage } },
    ];
  },
};

const gemini = {
  route: /:streamGenerateContent/,
  isAgent: ({ tools }) => tools?.some(({ functionDeclarations }) => functionDeclarations?.length),
  conversation: ({ contents }) => contents,
  prompts: ({ contents }) => contents.filter(({ role }) => role === "user").flatMap(({ parts }) => texts(parts)),
  call(step) {
    if (step.shell) return ["run_shell_command", { command: step.shell, is_background: step.background }];
    if (step.write) return ["write_file", { file_path: step.path, content: step.content }];
    return step.mcp && [`mcp_vouch_${step.mcp}`, step.input ?? {}];
  },
  events: (_, { text, stop }, call) => [
    {
      candidates: [
        {
          content: { role: "model", parts: [call ? { functionCall: { name: call[0], args: call[1] } } : { text }] },
          finishReason: { truncated: "MAX_TOKENS", refused: "SAFETY" }[stop] ?? "STOP",
        },
      ],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    },
  ],
};

const chatCompletions = {
  route: /^\/v1\/chat\/completions(\?|$)/,
  isAgent: ({ tools }) => tools?.length > 0,
  conversation: ({ messages }) => messages,
  prompts: ({ messages }) => messages.filter(({ role }) => role === "user").flatMap(({ content }) => texts(content)),
  events({ model }, { text, tokens = 100, stop }, call) {
    const chunk = { id: newId("chat"), object: "chat.completion.chunk", created: 1, model };
    const called = call && { name: call[0], arguments: JSON.stringify(call[1]) };
    const delta = call
      ? { role: "assistant", tool_calls: [{ index: 0, id: newId("call"), type: "function", function: called }] }
      : { role: "assistant", content: text };
    const finish_reason = call ? "tool_calls" : ({ truncated: "length", refused: "content_filter" }[stop] ?? "stop");
    const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
    return [
      { ...chunk, choices: [{ index: 0, delta }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
  },
};

const copilot = {
  ...chatCompletions,
  call(step) {
    const mode = step.background ? "async" : "sync";
    if (step.shell) return ["bash", { command: step.shell, description: "A step", mode, initial_wait: 60 }];
    if (step.write) return ["create", { path: step.path, file_text: step.content }];
    return step.mcp && [`vouch-${step.mcp}`, step.input ?? {}];
  },
};

const opencode = {
  ...chatCompletions,
  call(step) {
    if (step.shell) return ["bash", { command: step.shell, description: "A step", timeout: step.timeout }];
    if (step.write) return ["write", { filePath: step.path, content: step.content }];
    return step.mcp && [`vouch_${step.mcp}`, step.input ?? {}];
  },
};

export const WIRE = { claude, codex, gemini, copilot, opencode };
