// Sentences that both the CLI and the web board show.

import type { AccessView } from "../ledger/access/restriction.ts";
import type { TaskView } from "../ledger/task-views/task-view.ts";
import { joined } from "../util/text/text.ts";

const all = (items: readonly string[]) => items.join(", ");

/** What a definition allows and asks, as labels and values. */
export function termRows({
  tools,
  scope,
  outputs,
  autonomy,
}: NonNullable<TaskView["terms"]>): [string, string | false][] {
  return [
    ["tools", all(tools) || "none but Vouch's own"],
    ["scope", scope !== null && (all(scope) || "no file")],
    ["outputs", all(outputs)],
    ["autonomy", autonomy !== "autonomous" && autonomy],
  ];
}

export function readersOf({ group, private: isPrivate, classification }: AccessView): string {
  return joined(
    [isPrivate && "private", group && `group ${group}`, classification !== "public" && classification],
    ", ",
  );
}

export const acceptanceOf = ({
  checks,
  reviews,
  criteria,
}: Pick<TaskView, "checks" | "reviews" | "criteria">): string =>
  [...checks, ...reviews.map((review) => `review ${review}`), ...criteria].join("; ");

export const LOG_PRUNED = "Its log was pruned for its age. The receipt stands.";

/** It is empty for a task that has nothing to land. */
export function landedText({ status, handoff, landings }: Pick<TaskView, "status" | "handoff" | "landings">): string {
  const places = landings.map(({ branch, commit, by_hand, reverted }) =>
    joined([`on ${branch} (${commit.slice(0, 7)})`, by_hand && "merged by hand", reverted && "reverted since"], ", "),
  );
  return places.join("; ") || (status === "done" && handoff?.code?.changes_total ? "not yet" : "");
}
