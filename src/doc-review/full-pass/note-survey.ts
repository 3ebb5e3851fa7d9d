import { posix } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { clip, plural } from "../../util/text/text.ts";
import { loadCatalog } from "../criteria/catalog.ts";
import { isLabelOnly } from "../criteria/conformance.ts";
import { type Criterion, lensOf, plainCriterion } from "../criteria/criteria.ts";
import { allGates, type Coverage, select, type Unjudged } from "../criteria/selection.ts";
import { markdownBelow } from "../documents/documents.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { partsOf } from "../documents/note-parts.ts";
import { hasType } from "../documents/note-types.ts";
import { Note } from "../documents/reviewed-note.ts";
import type { Editor } from "../editing/editor.ts";
import { type Job, type Judged, jobOf, jobsFor, judge } from "../gate-jobs/gate-jobs.ts";
import { recordObjections } from "../gate-jobs/objections.ts";
import { EarlierReviews } from "./earlier-reviews.ts";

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

/** Says whether `skip` names a criterion. It refuses a name that stands for nothing. */
export function skipping(fileCache: FileCache, skip: readonly string[]): (criterion: Criterion) => boolean {
  const others = select(
    fileCache,
    loadCatalog(fileCache),
    skip.filter((name) => !METHODS.includes(name)),
  );
  return (criterion) => (METHODS.includes(criterion.id) ? skip.includes(criterion.id) : others.includes(criterion));
}

/** As `skipping`, for what has no criterion to ask. */
function isUnjudgedSkipped(skip: readonly string[], note: Note, { criterion: id }: Unjudged): boolean {
  const names = skip.map((name) => name.replace(/\/\*?$/, ""));
  return names.some(
    (name) =>
      name === id ||
      name === lensOf({ id }) ||
      (id === "type" && name.startsWith("type/") && hasType(note, posix.basename(name))),
  );
}

interface SurveyPlan extends Pick<Coverage, "unjudged" | "hasGaps"> {
  jobs: Job[];
}

/** The calls that survey a text: the methods, the critique and every gate that applies, less those that are skipped. */
export async function surveyJobs(editor: Editor, text: string): Promise<SurveyPlan> {
  const { fileCache, subject, record } = editor;
  const [note, catalog, skip] = [new Note(subject.note.path, { text }), loadCatalog(fileCache), record.skip ?? []];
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
  const { pairs, unjudged } = select(fileCache, catalog, [...allGates(catalog), "critique"]).cover([note]);
  const isSkipped = skipping(fileCache, skip);
  const all = [...methods.map((criterion) => ({ note, criterion })), ...pairs];
  const broken = catalog.broken.map(({ id }) => ({
    note: note.path,
    criterion: id,
    reason: "the gate cannot be used",
  }));
  const lacking = [...unjudged, ...broken].filter((one) => !isUnjudgedSkipped(skip, note, one));
  return {
    jobs: jobsFor(
      all.filter(({ criterion }) => !isSkipped(criterion)),
      "bundle",
    ),
    unjudged: lacking,
    hasGaps: lacking.some(({ criterion }) => criterion !== "type" || !isLabelOnly(fileCache, note)),
  };
}

/** Has a text reviewed. A sweep's result saves no call, but a review of the same inputs from a full pass does. */
export async function survey(editor: Editor, phase: string, text: string): Promise<Survey> {
  const { fileCache, subject, reviewRun, context } = editor;
  const [{ jobs }, earlier] = [await surveyJobs(editor, text), new EarlierReviews(editor)];
  const judging = { calls: reviewRun.calls, fileCache, profile: editor.profile(), env: context.env };
  const plans = jobs.map((job) => ({ ...job, reused: earlier.of(job) }));
  async function review({ note, criteria, reused }: (typeof plans)[number]) {
    const due = jobOf(
      note,
      criteria.filter((criterion) => !reused.some((one) => one.criterion === criterion)),
    );
    const name = phase + due.name.slice(note.path.length);
    if (due.criteria.length === 0) return { name, reviews: reused, unanswered: undefined };
    const judgment = await judge({ ...due, name }, judging);
    const { reviews, unanswered } = judgment;
    earlier.add(note, reviews, unanswered !== undefined);
    if (!subject.folder.isReadOnly) editor.notices.push(...recordObjections(fileCache, note, judgment));
    const place = ({ criterion }: Judged) => criteria.indexOf(criterion);
    return { name, reviews: [...reused, ...reviews].sort((a, b) => place(a) - place(b)), unanswered };
  }
  editor.mark(phase, "pending");
  // Every call must end before the run's lock is released, even if one of them throws.
  const settled = await Promise.allSettled(plans.map((plan) => reviewRun.limit(review, plan)));
  earlier.save();

  const reviews = settled.flatMap((one) => {
    if (one.status === "rejected") throw one.reason;
    const { name, reviews, unanswered } = one.value;
    if (!unanswered) return reviews;
    if (unanswered.state !== "not-run") editor.mark(phase, "problem", unanswered.reason);
    throw editor.unanswered(name, unanswered);
  });
  for (const { criterion, text } of reviews) editor.show(`${phase}/${criterion.id}.md`, `${text}\n`);
  const reused = plans.flatMap((plan) => plan.reused).length;
  editor.mark(phase, "done", reused > 0 ? `${reused} of ${plural(reviews.length, "review")} reused` : null);
  return {
    reports: reviews.map(({ criterion, text }) => `# ${criterion.id}\n\n${text}`).join("\n\n"),
    results: reviews.filter(({ criterion }) => !METHODS.includes(criterion.id)),
  };
}
