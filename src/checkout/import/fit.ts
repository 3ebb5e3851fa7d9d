import type { OtherField, ProblemCode } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { isActorName } from "../../core/operation/caller.ts";
import { CLOSED_STATUSES, DEFAULT_PRIORITY, type TaskStatus } from "../../core/task/task.ts";
import type { Content } from "../../ledger/import/input.ts";
import { clip, plural, quoted, unique } from "../../util/text/text.ts";
import { parseDate } from "./dates.ts";
import { type ForeignTask, withSections } from "./foreign-task.ts";
import { type Conventions, standingOf } from "./status.ts";
import { priorityNamed } from "./vocabulary.ts";

export interface FittedTask {
  old_id: string | null;
  created_at: number | null;
  content: Content;
  problems: ForeignTask["problems"];
}

/** Fits a task into the ledger's limits. Whatever does not fit its field is moved elsewhere and reported. */
export const fitTask = (task: ForeignTask, conventions: Conventions): FittedTask =>
  new TaskFitter(task, conventions).result();

class TaskFitter {
  readonly #task: ForeignTask;
  readonly #conventions: Conventions;
  readonly #problems: ForeignTask["problems"];
  readonly #fields: OtherField[];
  /** The sections to append to the description, by heading. */
  readonly #sections: Record<string, string> = {};

  constructor(task: ForeignTask, conventions: Conventions) {
    this.#task = task;
    this.#conventions = conventions;
    this.#problems = [...task.problems];
    this.#fields = [...task.fields];
  }

  result(): FittedTask {
    const task = this.#task;
    const { status, reason, problem } = standingOf(task, this.#conventions);
    if (problem) this.#problems.push(problem);
    const isClosed = CLOSED_STATUSES.includes(status);
    const [assignee = "", ...others] = task.assignees;
    if (others.length > 0)
      this.#setAside("over_limit", "other assignees", others.join(", "), "A task has one assignee");
    if (task.finished && !isClosed) this.#fields.push({ name: "finished", value: task.finished });
    const identity = { old_id: this.#name("id", task.id), created_at: this.#time("created", task.created) };
    const plain = {
      title: this.#title(),
      status,
      old_status: this.#name("status", task.status),
      outcome: this.#outcome(status, reason),
      archived: task.archived,
      priority: this.#priority(),
      labels: this.#labels(),
      criteria: this.#criteria(),
      assignee: this.#person("assignee", assignee),
      reporter: this.#person("reporter", task.reporter),
      updated_at: this.#time("updated", task.updated),
      finished_at: isClosed ? this.#time("finished", task.finished) : null,
    };
    // These come last, since they receive what did not fit in the other fields.
    const content = { ...plain, ...this.#texts(), fields: this.#otherFields() };
    return { ...identity, content, problems: this.#problems };
  }

  #setAside(code: ProblemCode, name: string, value: string, why: string): null {
    this.#fields.push({ name, value });
    this.#problems.push([code, `${why}, so ${quoted(value)} is kept as the field ${quoted(name)}.`]);
    return null;
  }

  #storable(text: string): string {
    if (!text.includes("\0") && text.isWellFormed()) return text.trim();
    if (!this.#problems.some(([code]) => code === "bad_text"))
      this.#problems.push(["bad_text", "Each NUL or broken Unicode character in it is now U+FFFD."]);
    return text.toWellFormed().replaceAll("\0", "\ufffd").trim();
  }

  #name(field: string, given: string): string | null {
    const name = this.#storable(given);
    if (name.length <= LIMITS.nameLength) return name || null;
    return this.#setAside("over_limit", field, name, `Its ${field} is over ${LIMITS.nameLength} characters`);
  }

  #person(field: string, given: string): string | null {
    if (/^(unassigned|none|nobody|-)$/i.test(given)) return null;
    const name = this.#name(field, given.trim().replace(/^@/, ""));
    return name === null || isActorName(name)
      ? name
      : this.#setAside("unknown_value", field, name, "Nobody can have that name");
  }

  #time(field: string, text: string): number | null {
    const time = parseDate(text, this.#conventions.dateOrder);
    if (time !== undefined || text.trim() === "") return time ?? null;
    return this.#setAside("unknown_value", field, text, "It is no date that Vouch can read");
  }

  #priority(): number {
    const { priority: word } = this.#task;
    const priority = word ? priorityNamed(word) : DEFAULT_PRIORITY;
    return (
      priority ??
      this.#setAside("unknown_value", "priority", word, "It is no priority that Vouch knows") ??
      DEFAULT_PRIORITY
    );
  }

  #title(): string {
    const title = this.#storable(this.#task.title);
    if (title.length > LIMITS.titleLength) {
      this.#sections["Whole title"] = title;
      this.#problems.push([
        "over_limit",
        `Its title is cut to ${LIMITS.titleLength} characters. The description has all of it.`,
      ]);
    }
    return clip(title, LIMITS.titleLength);
  }

  /** A task in `todo` or `triage` has no field for an outcome, so that goes into its description. */
  #outcome(status: TaskStatus, reason = ""): string | null {
    const outcome = this.#storable(`${reason} ${this.#task.outcome}`);
    const hasPlace = status !== "todo" && status !== "triage";
    if (!hasPlace || outcome.length > LIMITS.lineLength) this.#sections.Outcome = outcome;
    return (hasPlace && clip(outcome, LIMITS.lineLength)) || null;
  }

  #labels(): string[] {
    const labels = unique(this.#task.labels.flatMap((label) => this.#name("label", label) ?? []));
    const over = labels.splice(LIMITS.listLength);
    if (over.length > 0)
      this.#setAside("over_limit", "other labels", over.join(", "), `A task has ${LIMITS.listLength} labels`);
    return labels;
  }

  #criteria(): string[] {
    const all = unique(this.#task.criteria.map((text) => this.#storable(text)).filter(Boolean));
    const kept = all.filter(({ length }) => length <= LIMITS.lineLength).slice(0, LIMITS.listLength);
    const over = all.filter((text) => !kept.includes(text));
    if (over.length > 0) {
      this.#sections["More criteria"] = over.map((text) => `- ${text}`).join("\n");
      this.#problems.push([
        "over_limit",
        `Of its criteria, ${over.length} too long or too many moved to the description.`,
      ]);
    }
    return kept;
  }

  #texts(): Pick<Content, "description" | "comments"> {
    const { description: own, comments: given } = this.#task;
    const [description = "", ...rest] = this.#pages("description", withSections(own, this.#sections));
    const comments = [
      ...rest.map((text) => ({ author: null, at: null, text })),
      ...given.flatMap(({ author, at, text }) => {
        const said = { author: this.#person("comment author", author), at: this.#time("comment date", at) };
        return this.#pages("comment", text).map((page) => ({ ...said, text: page }));
      }),
    ];
    return { description, comments: this.#atMost(LIMITS.importComments, "comment", comments) };
  }

  #pages(what: string, given: string): string[] {
    const text = this.#storable(given);
    if (text.length <= LIMITS.textLength) return text ? [text] : [];
    this.#problems.push(["over_limit", `Its ${what} is over ${LIMITS.textLength} characters, and goes on in notes.`]);
    return pagesOf(text);
  }

  #otherFields(): OtherField[] {
    const fields = this.#fields.flatMap(({ name, value }) =>
      pagesOf(this.#storable(value)).map((page) => ({
        name: clip(this.#storable(name), LIMITS.nameLength) || "unnamed",
        value: page,
      })),
    );
    return this.#atMost(LIMITS.workItems, "other field", fields);
  }

  #atMost<Item>(limit: number, noun: string, items: Item[]): Item[] {
    const over = items.splice(limit).length;
    if (over > 0) this.#problems.push(["over_limit", `Past the first ${limit}, it loses ${plural(over, noun)}.`]);
    return items;
  }
}

/** Splits a text into pieces of the longest allowed length, without splitting a surrogate pair. */
function pagesOf(text: string): string[] {
  const pages: string[] = [];
  for (let at = 0; at < text.length; ) {
    const page = text.slice(at, at + LIMITS.textLength).replace(/[\ud800-\udbff]$/, "");
    pages.push(page);
    at += page.length;
  }
  return pages.flatMap((page) => page.trim() || []);
}
