import * as z from "zod/mini";
import { isActorName } from "../../core/caller.ts";
import { checkName, filled, line, listOf, name, spaceField, text } from "../../core/fields.ts";
import { IMPORT_FORMATS } from "../../core/import.ts";
import { LIMITS } from "../../core/limits.ts";
import { TASK_STATUSES } from "../../core/task.ts";
import { restrictionFields } from "../access/restriction.ts";
import { title } from "../tasks/fields.ts";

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
    title_digest: digest(),
    old_id: z.nullable(name()),
    /** What a problem calls it. */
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
    /** Why it stopped, or what was done. */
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

/** Starts anew on each call, since a transaction may. Only a caller in this process can give one. */
export type ContentFeed = () => AsyncIterable<Content>;

export const importInput = () =>
  z
    .strictObject({
      source: z.enum(IMPORT_FORMATS),
      outlines: listOf(outline(), LIMITS.importTasks),
      contents: z.union([
        listOf(content(), LIMITS.servedImportTasks),
        z.custom<ContentFeed>((feed) => typeof feed === "function"),
      ]),
      /** The project's, which open tasks take. */
      checks: listOf(checkName(), LIMITS.checks),
      dry_run: z.optional(z.boolean()),
      space: spaceField(),
      ...restrictionFields(),
    })
    .check(
      z.refine(
        ({ outlines, contents }) => typeof contents === "function" || contents.length === outlines.length,
        "must have one content for each outline",
      ),
      z.refine(
        ({ outlines }) => outlines.every(({ parent, after }) => Math.max(parent ?? 0, ...after) < outlines.length),
        "must link only to its own outlines",
      ),
    );
