// What hooks saw of an agent's tool calls, and the counts that follow from it. Nothing here is estimated.

/** `change` is a shell command that may have changed files. `vouch` is Vouch's own. */
export type CallKind = "read" | "edit" | "change" | "check" | "vouch" | "other";

export type CallOutcome = "ok" | "failed" | "unknown" | "denied";

interface Moment {
  at: number;
  /** A digest of the worktree's path. */
  place: string;
}

export interface CallEntry extends Moment {
  event: "before" | "after";
  id: string;
  tool: string;
  kind: CallKind;
  /** A digest of the call's input, by which a repeated call is recognised. */
  key: string;
  outcome?: CallOutcome;
  /** The call's duration, as the harness reported it. */
  ms?: number;
  receipt?: boolean;
  /** The files that an edit tool names, by a digest of each path. Before the call, each has a digest of its content. */
  files?: Record<string, string | null>;
  /** Set before a call in which git only moves content, as a stash does. It has when the agent wrote each of its files. */
  moves?: Record<string, number>;
}

export type JournalEntry =
  | CallEntry
  | (Moment & {
      /** At `told` the agent was reminded of its change in this place, and at `proven` that change had its proof. */
      event: "start" | "prompt" | "stop" | "end" | "told" | "proven";
      asks?: boolean;
      claimed?: boolean;
      reminded?: boolean;
    });

export type HookEvent = Exclude<JournalEntry["event"], "told" | "proven">;

/** A stretch of time for which an agent held a task. */
export interface ClaimPeriod {
  name: string;
  harness: string | null;
  /** The sessions that held the task. Null stands for any session. */
  sessions: (string | null)[];
  worktrees: string[];
  from: number;
  to: number | null;
}

export interface Activity {
  calls: number;
  tools: Record<string, number>;
  reads: number;
  /** The same read or check again, with no edit or possible change in between. */
  repeated_reads: number;
  checks: number;
  repeated_checks: number;
  /** Checks that were recorded as a run, whatever their outcome. */
  receipts: number;
  edits: number;
  failures: number;
  /** Calls that never reported back, or whose exit status the harness did not give. */
  unknown_results: number;
  denied: number;
  /** How many calls came with a duration, and the sum of those. */
  timed_calls: number;
  duration_ms: number | null;
  completion_claims: number;
  reminders: number;
}

/** A shell call that `verify --tool-call` can link to a check. */
export interface LinkableCall {
  id: string;
  command: string;
}

/** Lists each call once, by its last entry, since not every harness reports both ends of every call. */
function callsOf(journal: readonly JournalEntry[]): CallEntry[] {
  const calls: CallEntry[] = [];
  const open = new Map<string, number>();
  for (const entry of journal) {
    if (entry.event !== "before" && entry.event !== "after") continue;
    const begun = entry.event === "after" ? open.get(entry.id) : undefined;
    if (entry.event === "before") open.set(entry.id, calls.length);
    else open.delete(entry.id);
    calls[begun ?? calls.length] = entry as CallEntry;
  }
  // A call to Vouch that has not ended is left out, since whoever asks for these counts is in the middle of one.
  return calls.filter(({ event, kind }) => event === "after" || kind !== "vouch");
}

function repeatsOf(calls: readonly CallEntry[]): CallEntry[] {
  const seen = new Set<string>();
  return calls.filter(({ kind, key, outcome }) => {
    if ((kind === "edit" || kind === "change") && outcome !== "denied") seen.clear();
    return seen.size === seen.add(key).size;
  });
}

/** Sums up journals, each of one session. Null where they hold nothing to count. */
export function activityOf(journals: readonly (readonly JournalEntry[])[]): Activity | null {
  const sessions = journals.map(callsOf);
  const [calls, repeats] = [sessions.flat(), sessions.flatMap(repeatsOf)];
  const stops = journals.flat().flatMap((entry) => (entry.event === "stop" && entry.claimed ? [entry] : []));
  if (calls.length === 0 && stops.length === 0) return null;

  const ofKind = (kind: CallKind, among = calls) => among.filter((call) => call.kind === kind).length;
  const ending = (outcome: CallOutcome) => calls.filter((call) => (call.outcome ?? "unknown") === outcome).length;
  const durations = calls.flatMap(({ ms }) => ms ?? []);
  const tools = new Map<string, number>();
  for (const { tool } of calls) tools.set(tool, (tools.get(tool) ?? 0) + 1);
  return {
    calls: calls.length,
    tools: Object.fromEntries([...tools].sort((a, b) => b[1] - a[1])),
    reads: ofKind("read"),
    repeated_reads: ofKind("read", repeats),
    checks: ofKind("check"),
    repeated_checks: ofKind("check", repeats),
    receipts: calls.filter(({ receipt }) => receipt).length,
    edits: ofKind("edit"),
    failures: ending("failed"),
    unknown_results: ending("unknown"),
    denied: ending("denied"),
    timed_calls: durations.length,
    duration_ms: durations.length > 0 ? Math.round(durations.reduce((sum, ms) => sum + ms, 0)) : null,
    completion_claims: stops.length,
    reminders: stops.filter(({ reminded }) => reminded).length,
  };
}
