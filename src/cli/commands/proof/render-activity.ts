import type { Output } from "../../../app/operations.ts";
import type { Activity } from "../../../core/activity/activity.ts";
import { formatDuration } from "../../../core/input/duration.ts";
import { joined, plural, shellWord, someOf } from "../../../util/text/text.ts";
import { type Screen, shorten } from "../../output/output.ts";

export const toolCounts = ({ tools }: Activity, shown: number) => {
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
        `To link \`${shorten(command, 80, screen)}\`: vouch verify CHECK --tool-call ${shellWord(id)}`,
    ),
  ];
  return lines.flatMap((line) => (line ? screen.paint("dim", `  ${line}`) : []));
}
