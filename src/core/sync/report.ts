// What a sync did, or would do, for each task.

import { fromGitHub } from "./issue-text.ts";
import type { SingleField, Write } from "./sync.ts";

export interface Conflict {
  field: SingleField;
  here: string;
  github: string;
}

export interface SyncReport {
  /** As HOST/OWNER/NAME. */
  repository: string;
  /** With either of these, nothing was changed, and the items say what would be. */
  dry_run: boolean;
  needs_approval: boolean;
  items: SyncedTask[];
  /** How many pairs of a task and an issue were compared. */
  compared: number;
  /** The issues that GitHub does not show. The task is null for one that was only named. */
  missing: { issue: number; task: string | null }[];
  requests: number;
}

export interface Pushed {
  what: string;
  /** The words that are sent, if any. */
  text: string | null;
}

export interface SyncedTask {
  /** Null in a dry run, for a task or an issue that would be made. */
  task: string | null;
  issue: number | null;
  linked: "new_task" | "new_in_triage" | "known_task" | "new_issue" | null;
  title: string | null;
  pulled: string[];
  pushed: Pushed[];
  conflicts: Conflict[];
  /** What stays different. `is_waiting` is set where the next sync will settle it. */
  left: { what: string; message: string; is_waiting: boolean }[];
}

export const newReport = (task: string | null, issue: number | null): SyncedTask => ({
  task,
  issue,
  linked: null,
  title: null,
  pulled: [],
  pushed: [],
  conflicts: [],
  left: [],
});

export const hasNews = ({ linked, pulled, pushed, conflicts, left }: SyncedTask): boolean =>
  linked !== null || pulled.length + pushed.length + conflicts.length + left.length > 0;

export function describeWrite(write: Write): Pushed {
  const plain = (what: string) => ({ what, text: null });
  const member = (what: string, isAdded: boolean) => plain(isAdded ? what : `${what} removed`);
  switch (write.kind) {
    case "create":
      return { what: "new issue", text: fromGitHub(`${write.title}\n\n${write.text}`) };
    case "title":
    case "text":
      return { what: write.kind, text: fromGitHub(write.text) };
    case "comment":
      return { what: write.comment === null ? "comment" : "edited comment", text: fromGitHub(write.text) };
    case "status":
      return { what: "status comment", text: fromGitHub(write.text) };
    case "extra_status":
      return plain("second status comment removed");
    case "state":
      return plain(`state ${write.state.replace("_", " ")}`);
    case "assignee":
      return member(`assignee ${write.login || write.old}`, write.login !== "");
    case "parent":
      return member(`parent #${write.issue || write.old}`, write.issue !== 0);
    case "label":
      return member(`label ${write.label}`, write.is_added);
    case "after":
      return member(`dependency on #${write.issue}`, write.is_added);
  }
}
