/** The kinds of note that share context with the whole space. */
export const CONTEXT_KINDS = [
  "decision",
  "reason",
  "plan",
  "constraint",
  "fact",
  "open_question",
  "outcome",
  "problem",
  "artifact",
  "ownership",
] as const;

/** A plain `note` is a remark on a task, or an answer to another note. */
export const NOTE_KINDS = ["note", ...CONTEXT_KINDS] as const;

export const MESSAGE_KINDS = ["message", "reply", "poll", "event", "doc"] as const;

export const ENTRY_KINDS = ["task", ...NOTE_KINDS, ...MESSAGE_KINDS, "chronicle", "file", "session"] as const;

export type NoteKind = (typeof NOTE_KINDS)[number];
export type EntryKind = (typeof ENTRY_KINDS)[number];

/** How far a source can be relied on. */
export type SourceStatus = "current" | "disputed" | "superseded" | "retired";

/** From the lowest up. The ledger stores a level as its place in this list. */
export const CLASSIFICATIONS = ["public", "internal", "confidential", "secret"] as const;

export type Classification = (typeof CLASSIFICATIONS)[number];
