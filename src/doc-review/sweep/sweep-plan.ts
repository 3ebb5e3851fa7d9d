import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { loadCatalog } from "../criteria/catalog.ts";
import type { Pair } from "../criteria/criteria.ts";
import { allGates, select, type Unjudged } from "../criteria/selection.ts";
import type { SweepRequest } from "../doc-review.ts";
import { notesNamed } from "../documents/documents.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { givenPath } from "../documents/layout.ts";
import { GROUPINGS, type Job, jobOf, jobsFor } from "../gate-jobs/gate-jobs.ts";
import { Freshness, type PairFreshness } from "../results/freshness.ts";
import { type RunFolder, readRecord } from "../review-runs/run-folder.ts";

const recordSchema = () =>
  z.object({
    workflow: z.literal("gates"),
    notes: z.array(z.string()),
    recursive: z.boolean(),
    criteria: z.array(z.string()),
    grouping: z.enum(GROUPINGS),
    force: z.boolean(),
    profile: z.optional(z.string()),
    /** The model and effort that the profile meant when the run began. */
    judge: z.optional(z.record(z.string(), z.nullable(z.string()))),
    budget: z.optional(z.string()),
    timeout: z.optional(z.string()),
    /** Every call that it has planned, so that a resumed run groups its pairs as before. */
    jobs: z.array(z.object({ note: z.string(), criteria: z.array(z.string()) })),
  });

export type SweepRecord = z.output<ReturnType<typeof recordSchema>>;

export interface SweepPlan {
  record: SweepRecord;
  freshness: Freshness;
  pairs: PairFreshness[];
  jobs: Job[];
  unjudged: Unjudged[];
  /** Whether something that was asked for cannot be judged at all. */
  isIncomplete: boolean;
  notices: Notice[];
}

const pairKey = (note: string, criterion: string): string => `${note}::${criterion}`;

export const keyOf = ({ note, criterion }: Pair): string => pairKey(note.path, criterion.id);

/** What a sweep would ask. A resumed one takes from its record whatever the request leaves out. */
export function planSweep(fileCache: FileCache, request: SweepRequest, resumed: RunFolder | undefined): SweepPlan {
  const { layout } = fileCache;
  const earlier = resumed && readRecord(resumed, (value) => z.safeParse(recordSchema(), value).data);
  const catalog = loadCatalog(fileCache);
  const asked = [...(request.all_gates ? allGates(catalog) : []), ...(request.criteria ?? [])];
  const record: SweepRecord = {
    workflow: "gates",
    notes: request.notes?.length ? request.notes.map((given) => givenPath(layout, given)) : (earlier?.notes ?? []),
    recursive: request.recursive ?? earlier?.recursive ?? false,
    criteria: asked.length > 0 ? asked : (earlier?.criteria ?? []),
    grouping: request.grouping ?? earlier?.grouping ?? "pair",
    force: Boolean(request.force || earlier?.force),
    profile: earlier?.profile ?? request.profile,
    judge: earlier?.judge,
    budget: request.budget ?? earlier?.budget,
    timeout: request.timeout ?? earlier?.timeout,
    jobs: earlier?.jobs ?? [],
  };
  requireWhole(record, request);

  const isThere = (path: string) => existsSync(join(layout.root, path));
  const named = request.notes?.length
    ? request.notes
    : record.notes.filter(isThere).map((path) => join(layout.root, path));
  for (const path of record.notes) if (!isThere(path)) fileCache.report(path, "It is gone since the run began.");
  const { notes, unread, notices } = notesNamed(fileCache, named, record.recursive);
  const [coverage, freshness] = [select(fileCache, catalog, record.criteria).cover(notes), new Freshness(fileCache)];
  const pairs = coverage.pairs.map((pair) => freshness.of(pair));
  notices.push(...coverage.notices);

  const open = new Map(pairs.map((pair) => [keyOf(pair), pair]));
  const jobs = record.jobs.toReversed().flatMap(({ note, criteria }) => {
    const members = criteria.flatMap((id) => open.get(pairKey(note, id)) ?? []);
    // A kill while a bundle's results were being saved leaves some of them fresh. Planning the same call again lets it be replayed.
    const isDue = record.force || members.some(({ state }) => state !== "fresh");
    const isSound =
      record.force || members.every(({ state, result }) => state === "fresh" || result?.head.run !== resumed?.path);
    if (!members[0] || members.length < criteria.length || !isDue || !isSound) return [];
    for (const member of members) open.delete(keyOf(member));
    return jobOf(
      members[0].note,
      members.map(({ criterion }) => criterion),
    );
  });
  // With --force, a resumed run repeats only its own calls, and not every pair that was fresh when it began.
  const rest = [...open.values()].filter(({ state }) => state !== "fresh" || (record.force && !earlier));
  const added = jobsFor(rest, record.grouping);
  record.jobs = [
    ...record.jobs,
    ...added.map(({ note, criteria }) => ({ note: note.path, criteria: criteria.map(({ id }) => id) })),
  ];
  const isIncomplete = coverage.hasGaps || unread > 0 || pairs.length === 0;
  return {
    record,
    freshness,
    pairs,
    jobs: [...jobs.reverse(), ...added],
    unjudged: coverage.unjudged,
    isIncomplete,
    notices,
  };
}

function requireWhole({ notes, criteria, profile }: SweepRecord, request: SweepRequest): void {
  const example = "As in: vouch review run gates docs/ --criteria clarity";
  const order = criteria.length > 1 ? ", before --criteria, which takes all the words after it" : "";
  if (notes.length === 0) throw new VouchError("invalid_input", `Name the notes to review${order}.`, example);
  if (criteria.length === 0)
    throw new VouchError(
      "invalid_input",
      "Name the gates with --criteria, or give --all-gates.",
      `${example}. See them with: vouch review criteria`,
    );
  if (request.profile !== undefined && request.profile !== profile)
    throw new VouchError(
      "invalid_input",
      `That run keeps its profile, ${profile}.`,
      "Leave out --profile, or --resume. Its results stay either way.",
    );
}
