// Has a model judge one note against one or more criteria.

import type { Profile } from "../../models/profile-schema.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { grouped, unique } from "../../util/text/text.ts";
import { type Criterion, lensOf, type Pair } from "../criteria/criteria.ts";
import type { FileCache } from "../documents/file-cache.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { Rejection, type Review, requestIn, reviewsIn } from "../model-answers/model-answers.ts";
import { type ResultHead, resultHash } from "../results/result-file.ts";
import { type Asked, describeProfile, type RecordedCalls } from "../review-runs/recorded-calls.ts";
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
}

export interface Judging {
  calls: RecordedCalls;
  fileCache: FileCache;
  profile: Profile;
  env: Environment;
}

/** Has a model judge a job. The caller saves the results, since only it knows whether the note will keep this text. */
export async function judge(
  { name, note, criteria }: Job,
  { calls, fileCache, profile, env }: Judging,
): Promise<Asked<Judged[]>> {
  const sources = await LinkedFiles.of(fileCache, note, criteria, env);
  for (let round = 0; ; round++) {
    const asked = await calls.ask({
      job: name,
      profile,
      question: questionFor(note, criteria, sources, round < REQUESTS),
      accept(answer) {
        const wanted = requestIn(answer);
        if (!wanted) return { reviews: reviewsIn(answer, criteria, note.text) };
        if (round >= REQUESTS) throw new Rejection("it asks for files, and no more can be given");
        return { wanted: sources.resolve(wanted) };
      },
    });
    if (asked.state !== "answered") return asked;
    const { value, launch } = asked;
    if (value.wanted) {
      sources.add(value.wanted);
      continue;
    }
    const headOf = ({ criterion, outcome }: Review): ResultHead => ({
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
      "completed-at": launch.ended_at ?? launch.began_at,
    });
    const judged = value.reviews.map((review) => ({ ...review, head: headOf(review) }));
    const hashes = judged.map(({ criterion, head, text }) => [criterion.id, resultHash(head, text)]);
    calls.launches.save(launch, { results: Object.fromEntries(hashes) });
    return { ...asked, value: judged };
  }
}
