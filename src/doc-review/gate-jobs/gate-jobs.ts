// Has a model judge one note against one or more criteria.

import type { Profile } from "../../models/profile-schema.ts";
import type { Question } from "../../models/question.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { grouped, someOf, unique } from "../../util/text/text.ts";
import { type Criterion, lensOf, type Pair } from "../criteria/criteria.ts";
import type { FileCache } from "../documents/file-cache.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { isGraver, objectionIn, Rejection, type Review, requestIn, reviewIn } from "../model-answers/model-answers.ts";
import { type Objection, type ResultHead, resultHash } from "../results/result-file.ts";
import { endOf, type Launch } from "../review-runs/launches.ts";
import { describeProfile, type RecordedCalls, type Unanswered } from "../review-runs/recorded-calls.ts";
import { questionFor } from "./gate-prompt.ts";
import { LinkedFiles } from "./linked-files.ts";

export const GROUPINGS = ["pair", "bundle"] as const;

export type Grouping = (typeof GROUPINGS)[number];

/** The pairs of one note that one call judges. */
export interface Job {
  name: string;
  note: Note;
  criteria: Criterion[];
}

export function jobOf(note: Note, criteria: Criterion[]): Job {
  const [first = { id: "" }] = criteria;
  return { name: `${note.path}::${criteria.length === 1 ? first.id : `${lensOf(first)}/*`}`, note, criteria };
}

export function jobsFor(pairs: readonly Pair[], grouping: Grouping): Job[] {
  const groupOf = ({ note, criterion }: Pair) =>
    `${note.path}::${grouping === "bundle" && criterion.kind === "gate" ? `${lensOf(criterion)}/*` : criterion.id}`;
  const pairsIn = grouped(pairs, groupOf);
  return unique(pairs.map(groupOf)).map((group) => {
    const members = pairsIn(group);
    return jobOf(
      (members[0] as Pair).note,
      members.map(({ criterion }) => criterion),
    );
  });
}

/** How often a model may ask for files before it must judge. */
const REQUESTS = 2;

export interface Judged extends Review {
  head: ResultHead;
  /** The key of the call that gave it. */
  key: string;
}

export interface Judgment {
  reviews: Judged[];
  /** Why some criteria have no review, if they have none. */
  unanswered: Unanswered | undefined;
  /** By criterion: a warning or failure in an answer that could not be used, where no review as grave came after it. */
  objections: Map<Criterion, Objection>;
}

export interface Judging {
  calls: RecordedCalls;
  fileCache: FileCache;
  profile: Profile;
  env: Environment;
}

/** What a job's first call asks. */
export async function firstQuestion(
  { note, criteria }: Job,
  fileCache: FileCache,
  env: Environment,
): Promise<Question> {
  return questionFor(note, criteria, await LinkedFiles.of(fileCache, note, criteria, env), true);
}

/**
 * Has a model judge a job. Each sound review of a bundle is kept, and only the others are asked for again.
 * The caller saves the results, since only it knows whether the note will keep this text.
 */
export async function judge(
  { name, note, criteria }: Job,
  { calls, fileCache, profile, env }: Judging,
): Promise<Judgment> {
  const sources = await LinkedFiles.of(fileCache, note, criteria, env);
  const [reviews, objections] = [new Map<Criterion, Judged>(), new Map<Criterion, Objection>()];
  const open = () => criteria.filter((criterion) => !reviews.has(criterion));

  const headOf = ({ criterion, outcome }: Review, launch: Launch): ResultHead => ({
    note: note.path,
    "note-sha256": note.versionFor(criterion.watches),
    criterion: criterion.identity,
    "criterion-sha256": criterion.sha256,
    sources: criterion.reads === "nothing" ? {} : sources.versions,
    outcome,
    profile: describeProfile(profile),
    model: launch.attempt?.usage.model ?? null,
    run: calls.folder.path,
    launch: launch.id,
    "completed-at": endOf(launch),
  });

  function keepReviews(answer: string, launch: Launch): void {
    const [asked, complaints, hashes] = [open(), [] as string[], {} as Record<string, string>];
    for (const criterion of asked) {
      try {
        const review = reviewIn(answer, criterion, note.text, asked.length > 1);
        const head = headOf(review, launch);
        reviews.set(criterion, { ...review, head, key: launch.key });
        hashes[criterion.id] = resultHash(head, review.text);
        if (!isGraver(objections.get(criterion)?.outcome ?? "pass", review.outcome)) objections.delete(criterion);
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        complaints.push(error.message);
      }
    }
    if (complaints.length < asked.length) calls.launches.save(launch, { results: { ...launch.results, ...hashes } });
    if (complaints.length > 0) throw new Rejection(complaints.join("; and "));
  }

  function noteObjections(launch: Launch): void {
    const unused = [...reviews.values()].reduce(
      (rest, { text }) => rest.replace(text, ""),
      launch.attempt?.partial ?? launch.attempt?.text ?? "",
    );
    for (const criterion of open().filter(({ kind }) => kind !== "critique")) {
      const outcome = objectionIn(unused, criterion);
      if (outcome && objections.get(criterion)?.outcome !== "fail")
        objections.set(criterion, { outcome, answer: calls.fileOf(launch), at: endOf(launch) });
    }
  }

  for (let round = 0; ; round++) {
    const remainder = () => questionFor(note, open(), sources, round < REQUESTS);
    const asked = await calls.ask({
      job: name,
      profile,
      question: remainder(),
      remainder,
      onSpent: noteObjections,
      accept(answer, launch) {
        const wanted = requestIn(answer);
        if (wanted && round >= REQUESTS) throw new Rejection("it asks for files, and no more can be given");
        if (!wanted) keepReviews(answer, launch);
        return wanted && sources.resolve(wanted);
      },
    });
    if (asked.state === "answered" && asked.value) {
      sources.add(asked.value);
      continue;
    }
    const judgment = { reviews: criteria.flatMap((criterion) => reviews.get(criterion) ?? []), objections };
    if (asked.state === "answered") return { ...judgment, unanswered: undefined };
    // The job is named after its bundle, so the reason says which of the gates it is about.
    const which = reviews.size > 0 ? `For ${someOf(open().map(({ id }) => id))}: ` : "";
    return { ...judgment, unanswered: { ...asked, reason: asked.reason && which + asked.reason } };
  }
}
