/** The harnesses that Vouch has hooks for. */
export const HOOKED_HARNESSES = ["claude", "codex", "gemini"] as const;

export type HookedHarness = (typeof HOOKED_HARNESSES)[number];

export const isHooked = (name: string | undefined): name is HookedHarness =>
  HOOKED_HARNESSES.includes(name as HookedHarness);

/** The event by which `doctor` tries a hook. It opens the ledger, and counts as nothing. */
export const PROBE_EVENT = "VouchProbe";

const COMMON_EVENTS = {
  SessionStart: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before",
  PostToolUse: "after",
  Stop: "stop",
  SubagentStop: "stop",
  SessionEnd: "end",
} as const;

export type HookMoment = (typeof COMMON_EVENTS)[keyof typeof COMMON_EVENTS];

/** The events that `setup` hooks, and what each means. */
export const HOOK_EVENTS: Record<HookedHarness, Record<string, HookMoment>> = {
  claude: { ...COMMON_EVENTS, PostToolUseFailure: "after" },
  codex: COMMON_EVENTS,
  gemini: {
    SessionStart: "start",
    BeforeAgent: "prompt",
    BeforeTool: "before",
    AfterTool: "after",
    AfterAgent: "stop",
    SessionEnd: "end",
  },
};
