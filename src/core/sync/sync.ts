// What checkout code and the ledger tell each other about a GitHub issue, and the pure rules for merging one with its task.

import * as z from "zod/mini";
import { line, listOf, name, positive, spaceName, text } from "../input/input-fields.ts";
import { LIMITS } from "../input/limits.ts";

export const ISSUE_STATES = ["open", "completed", "not_planned"] as const;

export type IssueState = (typeof ISSUE_STATES)[number];

/** The fields that hold one value, and so can be in conflict. */
export const SINGLE_FIELDS = ["title", "text", "state", "assignee", "parent"] as const;

export type SingleField = (typeof SINGLE_FIELDS)[number];

export type SetField = "label" | "after";

export const SIDES = ["here", "github"] as const;

/** Stands for a parent that the other side does not have. */
export const UNSHARED = "one that is not synced";

/** `has_say` is set where the author is the caller's own account, or may write to the repository. Only then do markers count. */
const authored = () => ({ author: name(), has_say: z.boolean(), body: text(), created_at: z.int() });

export const issueSchema = () =>
  z.strictObject({
    ...authored(),
    number: positive(),
    url: line(),
    title: text(LIMITS.titleLength),
    state: z.enum(ISSUE_STATES),
    is_by_outsider: z.boolean(),
    closed_by: z.nullable(name()),
    updated_at: z.int(),
    labels: listOf(name()),
    assignees: listOf(name()),
    /** These two are null where the host lacks the feature. A parent is 0 for none, and -1 in another repository. */
    parent: z.nullable(z.int()),
    after: z.nullable(listOf(positive(), LIMITS.pageItems)),
    comments: listOf(z.strictObject({ ...authored(), id: z.int() }), LIMITS.pageItems),
    /** What was changed and when, where the ledger has asked. It shows a write that arrived and was then undone. */
    history: z.optional(
      listOf(
        z.strictObject({
          field: z.enum(["title", "state", "assignee", "label"]),
          value: text(LIMITS.titleLength),
          is_added: z.boolean(),
          at: z.int(),
        }),
        LIMITS.pageItems,
      ),
    ),
  });

export type Issue = z.output<ReturnType<typeof issueSchema>>;

export type IssueComment = Issue["comments"][number];

/** What every call of one sync repeats. A dry run stores nothing, so the ledger cannot look it up. */
export const runSchema = () =>
  z.strictObject({
    id: line(),
    is_dry: z.boolean(),
    /** It is false until a person has approved the first push. */
    may_send: z.boolean(),
    /** The host and the repository's id, which a rename leaves alone. */
    repository: line(),
    /** As HOST/OWNER/NAME. */
    address: line(),
    /** The GitHub account that the token belongs to, or "" for an app. */
    account: text(LIMITS.nameLength),
    space: spaceName(),
    users: usersSchema(),
  });

export type SyncRun = z.output<ReturnType<typeof runSchema>>;

export const usersSchema = () => listOf(z.strictObject({ login: name(), name: name() }));

/** One request to GitHub. */
export type Write =
  | { kind: "create"; title: string; text: string }
  | { kind: "title" | "text"; text: string }
  | { kind: "state"; state: IssueState }
  | { kind: "assignee"; login: string; old: string; others: string[] }
  | { kind: "parent"; issue: number; old: number }
  | { kind: "label"; label: string; is_added: boolean }
  | { kind: "after"; issue: number; is_added: boolean }
  | { kind: "comment" | "status"; comment: number | null; text: string }
  | { kind: "extra_status"; comment: number };

export type PlannedWrite = Write & { id: string };

/** What came of a write. There is none where the reply was lost. */
export const outcomeSchema = () =>
  z.strictObject({
    result: z.enum(["done", "refused", "unsent"]),
    why: z.optional(line()),
    /** The number of a new issue, or the id of a comment. */
    made: z.optional(z.int()),
    updated_at: z.optional(z.int()),
  });

export type Outcome = z.output<ReturnType<typeof outcomeSchema>>;
