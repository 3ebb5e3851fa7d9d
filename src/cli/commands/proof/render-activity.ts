import type { Output } from "../../../app/operations.ts";
import type { Activity } from "../../../core/activity.ts";
import { formatDuration } from "../../../core/duration.ts";
import { plural, shellWord, someOf } from "../../../core/text.ts";
import type { Rendering, Screen } from "../../command-spec/command-spec.ts";
import { facts, joined, localTime, shortened } from "../../output/output.ts";

const toolCounts = ({ tools }: Activity, shown: number) => {
  const counts = Object.entries(tools).map(([tool, count]) => `${tool} ${count}`);
  return someOf(counts, counts.length, shown);
};

function activityLine(activity: Activity): string {
  const { calls, repeated_reads, repeated_checks, failures, unknown_results, timed_calls, duration_ms } = activity;
  return joined(
    [
      `${plural(calls, "tool call")} (${toolCounts(activity, 3)})`,
      repeated_reads > 0 && plural(repeated_reads, "repeated read"),
      repeated_checks > 0 && plural(repeated_checks, "repeated check"),
      failures > 0 && `${failures} failed`,
      unknown_results > 0 && `${unknown_results} with an unknown result`,
      duration_ms !== null && `${formatDuration(duration_ms)} reported for ${timed_calls}`,
    ],
    ", ",
  );
}

export function activityLines(activity: Output<"task_status">["activity"], screen: Screen): string[] {
  if (!activity) return [];
  const { task, session, linkable } = activity;
  const lines = [
    task?.calls && `Task: ${activityLine(task)}`,
    session?.calls && `Session: ${activityLine(session)}`,
    ...linkable.map(
      ({ id, command }) =>
        `To link \`${shortened(command, 80, screen)}\`: vouch verify CHECK --tool-call ${shellWord(id)}`,
    ),
  ];
  return lines.flatMap((line) => (line ? screen.paint("dim", `  ${line}`) : []));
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
