import { posix } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { clip } from "../../util/text/text.ts";
import { loadCatalog } from "../criteria/catalog.ts";
import { type Criterion, plainCriterion } from "../criteria/criteria.ts";
import { allGates, select } from "../criteria/selection.ts";
import { markdownBelow } from "../documents/documents.ts";
import { partsOf } from "../documents/note-parts.ts";
import { Note } from "../documents/reviewed-note.ts";
import type { Editor } from "../editing/editor.ts";
import { type Judged, jobsFor, judge } from "../gate-jobs/gate-jobs.ts";
import { recordObjections } from "../gate-jobs/objections.ts";

export const METHODS = ["compression", "composition-friction", "premise-decomposition", "connect"];

/** All the reviews of one text. */
export interface Survey {
  /** The methods' reports, the critique and the gates' reviews, as one text. */
  reports: string;
  /** The reviews that can be saved as results. */
  results: Judged[];
}

/** The project's other notes, the nearest first, each with a line on what it is. */
export function neighboursOf(editor: Editor): Promise<Record<string, string>> {
  const { fileCache, subject } = editor;
  return editor.capture("neighbours", () => {
    const distance = (path: string) =>
      posix.relative(posix.dirname(subject.note.path), posix.dirname(path)).split("/").filter(Boolean).length;
    const paths = [...markdownBelow(fileCache.layout, "")].filter((path) => path !== subject.note.path).sort();
    const lineOf = (path: string) => {
      const markdown = fileCache.note(path)?.markdown;
      const { title = "", description = "" } = markdown ? partsOf(markdown) : {};
      return [path, clip(description ? `${title}. ${description}` : title, 200)];
    };
    return Object.fromEntries(
      paths
        .sort((a, b) => distance(a) - distance(b))
        .slice(0, LIMITS.neighbours)
        .map(lineOf),
    );
  });
}

export const listed = (neighbours: Record<string, string>): string =>
  Object.entries(neighbours)
    .map(([path, line]) => `- ${path}: ${line}`)
    .join("\n") || "None.";

/** Asks the methods, the critique and every gate that applies, whether or not it has a fresh result. */
export async function survey(editor: Editor, phase: string, text: string): Promise<Survey> {
  const { fileCache, subject, reviewRun, context } = editor;
  const [note, catalog] = [new Note(subject.note.path, { text }), loadCatalog(fileCache)];
  const others = `\n\n## The other notes, by their paths from the top\n\n${listed(await neighboursOf(editor))}`;
  const methods = METHODS.map((name): Criterion => {
    const instruction = editor.instruction(name);
    return plainCriterion(
      "critique",
      name,
      { ...instruction, text: instruction.text.trimEnd() + (name === "connect" ? others : "") },
      "",
    );
  });
  const pairs = [
    ...methods.map((criterion) => ({ note, criterion })),
    ...select(fileCache, catalog, [...allGates(catalog), "critique"]).cover([note]).pairs,
  ];
  const jobs = jobsFor(pairs, "bundle").map((job) => ({ ...job, name: phase + job.name.slice(note.path.length) }));
  const judging = { calls: reviewRun.calls, fileCache, profile: editor.profile(), env: context.env };
  editor.mark(phase, "pending");
  // Every call must end before the run's lock is released, even if one of them throws.
  const settled = await Promise.allSettled(jobs.map((job) => reviewRun.limit(() => judge(job, judging))));

  for (const one of settled)
    if (one.status === "fulfilled") editor.notices.push(...recordObjections(fileCache, note, one.value));
  const reviews = settled.flatMap((one, index) => {
    if (one.status === "rejected") throw one.reason;
    const { reviews, unanswered } = one.value;
    if (!unanswered) return reviews;
    if (unanswered.state !== "not-run") editor.mark(phase, "problem", unanswered.reason);
    throw editor.unanswered(jobs[index]?.name ?? phase, unanswered);
  });
  for (const { criterion, text } of reviews) editor.keep(`${phase}/${criterion.id}.md`, `${text}\n`);
  editor.mark(phase, "done");
  return {
    reports: reviews.map(({ criterion, text }) => `# ${criterion.id}\n\n${text}`).join("\n\n"),
    results: reviews.filter(({ criterion }) => !methods.includes(criterion)),
  };
}
