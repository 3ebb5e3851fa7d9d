import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { decodeLoosely } from "../../core/input/decode.ts";
import { PRIORITY_NAMES } from "../../core/task/task.ts";
import { fenced, inline } from "../../core/work/markdown-text.ts";
import type { TaskRecord } from "../../ledger/transfer/export-tasks.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { escapeControls } from "../../util/text/escape.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type EventSign, firstForeign, isTaskSign } from "./earlier-export.ts";

/** Marks the files that an export wrote, and so may replace or remove. */
const MARK = "<!-- Written by vouch export. Change the task, not this file. -->";

/** Names the ledger's latest event when the file last changed. A ledger that lacks it would write over another's work. */
const originMark = (event: EventSign | null) => (event ? `<!-- As of event ${event.id}, at ${event.at}. -->\n` : "");

const ORIGIN = /^<!-- As of event (\d{1,9}), at ([\w:.+-]{24,27})\. -->\s*$(?![\s\S])/m;

const link = (id: string) => `[${id}](${id}.md)`;

const verbatim = (text: string) =>
  fenced(
    text
      .split(/\r\n?|\n/)
      .map(escapeControls)
      .join("\n"),
    "text",
  );

/** The document has nothing that changes with time, so the file changes only when the task does. */
function documentOf(task: TaskRecord): string {
  const { handoff, notes, criteria, description } = task;
  const plain = (value: string | null | undefined) => inline(value ?? "");
  const facts = {
    Status: task.status + (task.archived ? ", archived" : ""),
    Reason: plain(task.reason),
    Verdict: task.verdict,
    Priority: PRIORITY_NAMES[task.priority],
    Labels: plain(task.labels.join(", ")),
    Assignee: plain(task.assignee),
    Parent: task.parent && link(task.parent),
    After: task.after.map(link).join(", "),
    Checks: plain(task.checks.join(", ")),
    Definition: plain(task.definition),
    Space: plain(task.space),
    Created: `${task.created} by ${plain(task.creator)}`,
    Finished: task.finished,
  };
  const section = (title: string, parts: string[]) => (parts.length > 0 ? [`## ${title}`, ...parts] : []);
  const said = ({ by, at, text }: NonNullable<typeof handoff>) => `${plain(by)}, ${at}\n\n${verbatim(text)}`;
  const parts = [
    `# ${task.id}: ${plain(task.title)}`,
    Object.entries(facts)
      .flatMap(([name, value]) => (value ? `- ${name}: ${value}` : []))
      .join("\n"),
    ...section("Description", description ? [verbatim(description)] : []),
    ...section("Criteria", criteria.length > 0 ? [criteria.map((text) => `- ${plain(text)}`).join("\n")] : []),
    ...section("Handoff", handoff ? [said(handoff)] : []),
    ...section(
      "Notes",
      notes.map((note) => `**${note.id}**, ${said(note)}`),
    ),
    MARK,
  ];
  return `${parts.join("\n\n")}\n`;
}

/** Refuses a folder that holds another ledger's export, before anything in it is touched. */
export async function taskFolder(workspace: Workspace, folder: string) {
  mkdirSync(folder, { recursive: true });
  const found = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => /^T-\d+\.md$/.test(name));
  const unvisited = new Map(found.map((file) => [file.name, file.isFile()]));
  const exported = (name: string) => {
    const text = unvisited.get(name) ? decodeLoosely(readFileSync(join(folder, name))) : "";
    return text.includes(MARK) ? text : undefined;
  };
  const earlier = found.flatMap(({ name }) => {
    const text = exported(name);
    if (text === undefined) return [];
    const [, id = 0, at = ""] = ORIGIN.exec(text) ?? [];
    const created = /^- Created: (\S+)/m.exec(text)?.[1] ?? "";
    return { id: name.slice(0, -".md".length), created, event: { id: Number(id), at } };
  });
  const newest = earlier.filter(({ event }) => event.at).sort((a, b) => b.event.id - a.event.id)[0];
  const { foreign, has_event, latest } = await firstForeign(workspace, earlier.filter(isTaskSign), newest?.event);
  const other = foreign ?? (has_event ? earlier.find((file) => !isTaskSign(file)) : newest)?.id;
  if (other !== undefined) {
    const message = `${join(folder, other)}.md is a task of another ledger, and would be lost.`;
    throw new VouchError(
      "conflict",
      message,
      "Name a folder for this ledger alone, or share one ledger: vouch connect URL",
    );
  }
  return {
    put(task: TaskRecord): void {
      const name = `${task.id}.md`;
      const [path, old, text] = [join(folder, name), exported(name), documentOf(task)];
      if (unvisited.delete(name) && old === undefined)
        throw new VouchError("conflict", `${path} was not written by an export.`, "Move it, or name another folder.");
      if (text !== old?.replace(ORIGIN, "")) writeAtomically(path, text + originMark(latest));
    },
    /**
     * Removes the files of tasks that were not exported this time, since such a task may have been restricted since.
     */
    dropOthers(): void {
      for (const name of unvisited.keys()) if (exported(name) !== undefined) rmSync(join(folder, name));
    },
  };
}
