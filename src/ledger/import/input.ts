import * as z from "zod/mini";
import { BACKLOG_CHOICES, IMPORT_FORMATS } from "../../core/import/import-formats.ts";
import { checkName, filled, line, listOf, name, spaceField, text } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { isActorName } from "../../core/operation/caller.ts";
import { TASK_STATUSES } from "../../core/task/task.ts";
import { restrictionFields } from "../access/restriction.ts";
import { title } from "../tasks/common-fields.ts";

// A backlog comes as two lists in one order. The outlines say which tasks there are and how they are linked, and are
// small enough to be held all at once. The contents need not be.

const LAST_TIME = Date.UTC(10_000, 0);

const time = () => z.nullable(z.int().check(z.minimum(0), z.lt(LAST_TIME)));
const digest = () => z.string().check(z.regex(/^[\w-]{1,43}$/));
const position = () => z.int().check(z.minimum(0));
const person = () => z.nullable(name().check(z.refine(isActorName, "is not a name")));

const outline = () =>
  z.strictObject({
    /** Tells the record from the others in its backlog. */
    key: digest(),
    /** The key that a dated record has in a file without its date. */
    undated_key: z.optional(digest()),
    title_digest: digest(),
    /** Only a record without a date needs one. */
    description_digest: z.optional(digest()),
    is_closed: z.optional(z.boolean()),
    old_id: z.nullable(name()),
    /** The name by which a problem refers to the record. */
    record: line(),
    created_at: time(),
    parent: z.nullable(position()),
    after: listOf(position()),
  });

const content = () =>
  z.strictObject({
    title: title(),
    description: text(),
    status: z.enum(TASK_STATUSES.filter((status) => status !== "doing")),
    old_status: z.nullable(name()),
    /** Why the task stopped, or what was done. */
    outcome: z.nullable(line()),
    archived: z.boolean(),
    priority: z.int().check(z.minimum(0), z.maximum(4)),
    labels: listOf(name()),
    criteria: listOf(line()),
    assignee: person(),
    reporter: person(),
    updated_at: time(),
    finished_at: time(),
    comments: listOf(z.strictObject({ author: person(), at: time(), text: filled() }), LIMITS.importComments),
    fields: listOf(z.strictObject({ name: name(), value: filled() }), LIMITS.workItems),
  });

export type Outline = z.output<ReturnType<typeof outline>>;
export type Content = z.output<ReturnType<typeof content>>;

/**
 * Tasks that a caller in this process streams in, since no request can carry a function. The stream starts anew on each
 * call, because a transaction may be retried.
 */
export interface FedTasks {
  outlines: Outline[];
  contents(): AsyncIterable<Content>;
}

const fedTasks = () => z.custom<FedTasks>((tasks) => typeof Object(tasks).contents === "function");

const sentTasks = () =>
  z
    .strictObject({
      outlines: listOf(outline(), LIMITS.servedImportTasks),
      contents: listOf(content(), LIMITS.servedImportTasks),
    })
    .check(
      z.refine(({ outlines, contents }) => contents.length === outlines.length, "must have a content for each outline"),
      z.refine(
        ({ outlines }) => outlines.every(({ parent, after }) => Math.max(parent ?? 0, ...after) < outlines.length),
        "must link only to each other",
      ),
    );

export type SentTasks = z.output<ReturnType<typeof sentTasks>>;

export const importInput = () =>
  z.strictObject({
    source: z.enum(IMPORT_FORMATS.filter((format) => format !== "plan")),
    tasks: z.union([fedTasks(), sentTasks()], "must be outlines and contents, within the limits of a task"),
    /** The project's checks, which open tasks take. */
    checks: listOf(checkName(), LIMITS.checks),
    backlog: z.optional(z.enum(BACKLOG_CHOICES)),
    /** Skips the writing, which a rehearsal would only roll back. */
    dry_run: z.optional(z.boolean()),
    space: spaceField(),
    ...restrictionFields(),
  });
