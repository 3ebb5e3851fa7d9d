import type { Output } from "../../../app/operations.ts";
import { formatDuration } from "../../../core/input/duration.ts";
import { plural } from "../../../util/text/text.ts";
import { columns, facts, localTime, type Rendering, type Screen } from "../../output/output.ts";
import { toolCounts } from "../proof/render-activity.ts";

export function renderSetUp(
  { harness, harnesses, removed, files, steps }: Output<"setup_harness">,
  { paint }: Screen,
): Rendering {
  const changed = files.filter(({ change }) => change !== "unchanged");
  const nothing = removed
    ? `Nothing of Vouch's is in the settings of ${harness ?? "any harness"}.`
    : `${harness ?? "Each"} is already set up. Nothing was changed.`;
  return {
    lines: [
      ...(harness === null && harnesses.length > 0
        ? [`${removed ? "Removing" : "Found"}: ${harnesses.join(", ")}`]
        : []),
      ...changed.flatMap(({ file, change, edits }) => [
        `${paint("bold", file)} ${change}`,
        ...edits.map((edit) => `  ${edit}`),
      ]),
      ...(changed.length === 0 ? [nothing] : []),
      ...(steps.length > 0 ? ["Left for you:", ...steps.map((step) => `  ${step}`)] : []),
    ],
    next: removed ? null : "vouch doctor",
  };
}

const MARKS = { ok: ["green", "✓"], note: ["dim", "·"], problem: ["red", "✗"] } as const;

const HOOKS = {
  start: "start",
  prompt: "prompt",
  before: "before a tool",
  after: "after a tool",
  stop: "stop",
  end: "end",
};

export function renderDiagnosis({ findings, last_fired }: Output<"doctor">, { paint }: Screen): Rendering {
  const rows = findings.flatMap(({ area, state, message, next }, index) => {
    const [colour, mark] = MARKS[state];
    const isLast = findings[index + 1]?.area !== area;
    const fired = Object.entries(last_fired).find(([harness]) => isLast && harness === area)?.[1];
    const times = fired && Object.values(fired).some(Boolean) ? Object.entries(fired) : [];
    return [
      [
        findings[index - 1]?.area === area ? "" : area,
        `${paint(colour, mark)} ${message}${next ? paint("dim", `  → ${next}`) : ""}`,
      ],
      ...times.map(([hook, at]) => [
        "",
        paint(
          "dim",
          `  ${HOOKS[hook as keyof typeof HOOKS].padEnd(15)}${at ? `last fired ${localTime(at)}` : "never fired"}`,
        ),
      ]),
    ];
  });
  return { lines: columns(rows) };
}

export function renderCoaching({ sessions, since, task, activity }: Output<"coach">, screen: Screen): Rendering {
  if (!activity)
    return {
      lines: [`Hooks on this machine have seen no tool calls${task ? ` for ${task}` : ""}.`],
      next: "vouch doctor",
    };
  const { calls, reads, checks, timed_calls, duration_ms, completion_claims } = activity;
  const of = (count: number, total: number, noun: string) => `${count} of ${plural(total, noun)}`;
  const rows = facts(
    [
      ["Tools", toolCounts(activity, 8)],
      ["Repeated reads", of(activity.repeated_reads, reads, "read")],
      ["Repeated checks", of(activity.repeated_checks, checks, "check")],
      ["Recorded as runs", of(activity.receipts, checks, "check")],
      ["Failed", of(activity.failures, calls, "call")],
      ["Unknown results", of(activity.unknown_results, calls, "call")],
      ["Denied", activity.denied > 0 && of(activity.denied, activity.edits, "edit")],
      ["Reminded", of(activity.reminders, completion_claims, "completion claim")],
      [
        "Reported time",
        `${duration_ms === null ? "none" : formatDuration(duration_ms)}, for ${of(timed_calls, calls, "call")}`,
      ],
    ],
    screen,
  );
  const scope = `${plural(calls, "tool call")}${task ? ` for ${task}` : ""} in ${plural(sessions, "session")}`;
  return { lines: [`${scope} on this machine, since ${localTime(since ?? "")}.`, ...rows] };
}
