// Reports which pairs of a note and a criterion have a fresh result.

import type { Notice } from "../../core/errors/notices.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { ReviewCounts } from "../../core/verdict/required-review.ts";
import { compareText, grouped, shellWord } from "../../util/text/text.ts";
import { type Catalog, LENSES, loadCatalog } from "../criteria/catalog.ts";
import { conformanceAt } from "../criteria/conformance.ts";
import type { Criterion } from "../criteria/criteria.ts";
import { allGates, select, type Unjudged } from "../criteria/selection.ts";
import type { StatusRequest } from "../doc-review.ts";
import { markdownBelow, notesNamed } from "../documents/documents.ts";
import { FileCache, type SkippedFile } from "../documents/file-cache.ts";
import type { Outcome } from "../model-answers/model-answers.ts";
import { worstFinding } from "../model-answers/review-findings.ts";
import { Freshness, type PairFreshness, type PairState } from "../results/freshness.ts";
import type { Result } from "../results/result-file.ts";
import type { ReviewContext } from "../review-runs/review-context.ts";
import { sarifOf } from "./sarif.ts";

const DEFAULT_ROWS = 30;

export interface StatusRow {
  note: string;
  criterion: string;
  state: PairState;
  changed: string[];
  /** The outcome of its last result, even a stale one. */
  outcome: Outcome | null;
  model: string | null;
  /** The most severe one, shortened. The result file has them all. */
  finding: string | null;
  /** The result file. */
  result: string | null;
}

export interface ReviewStatus {
  total: number;
  complete: boolean;
  items: StatusRow[];
  more: string | null;
  /** The counts cover all pairs, before any filter. */
  counts: ReviewCounts;
  /** Result files whose note or criterion is gone. They are safe to delete. */
  orphaned: string[];
  unjudged: Unjudged[];
  /** Files that were left out. */
  flaws: SkippedFile[];
  /** The sweep that would ask for what is not fresh. */
  next: string | null;
  sarif?: object;
}

interface Covered {
  pairs: PairFreshness[];
  orphaned: Result[];
  unjudged: Unjudged[];
  notices: Notice[];
}

/** Lists pairs with their freshness. It calls no model and writes nothing. */
export function reviewStatus(context: Pick<ReviewContext, "layout">, request: StatusRequest): Reply<ReviewStatus> {
  const fileCache = new FileCache(context.layout);
  const catalog = loadCatalog(fileCache);
  const { notes = [], criteria = [], fresh, stale, outcomes = [], limit = DEFAULT_ROWS } = request;
  const { pairs, orphaned, unjudged, notices } =
    notes.length > 0 ? ofNotes(fileCache, catalog, request) : ofResults(fileCache, catalog, criteria);
  const counts: ReviewCounts = { fresh: 0, stale: 0, missing: 0, orphaned: orphaned.length, warn: 0, fail: 0 };
  for (const { state, result } of pairs) {
    counts[state]++;
    const outcome = state === "fresh" && result?.basis.outcome;
    if (outcome === "warn" || outcome === "fail") counts[outcome]++;
  }
  const isWanted = ({ state, result }: PairFreshness) =>
    (!fresh === !stale || (state === "fresh") === Boolean(fresh)) &&
    (outcomes.length === 0 || outcomes.some((outcome) => outcome === result?.basis.outcome));
  const wanted = pairs.filter(isWanted);
  const ranked = RANKS.flatMap(
    grouped(wanted, ({ state, result }) => (state === "fresh" ? result?.basis.outcome : state)),
  );
  const scope = [...notes.map(shellWord), ...(request.recursive ? ["--recursive"] : [])];
  const named = criteria.length > 0 ? ["--criteria", ...criteria.map(shellWord)] : [];
  const filters = [fresh && "--fresh", stale && "--stale", ...outcomes.map((outcome) => `--outcome ${outcome}`)].filter(
    Boolean,
  );
  const due =
    notes.length === 0
      ? firstStale(pairs)
      : counts.fresh < pairs.length
        ? [...scope, named.join(" ") || "--all-gates"]
        : null;
  const complete = ranked.length <= limit;
  return {
    total: ranked.length,
    complete,
    items: ranked.slice(0, limit).map(rowOf),
    more: complete ? null : ["vouch review status", ...scope, ...named, ...filters, "--limit", ranked.length].join(" "),
    counts,
    orphaned: orphaned.map(({ file }) => file).sort(compareText),
    unjudged,
    flaws: fileCache.flaws,
    next: due && ["vouch review run gates", ...due, "--dry-run"].join(" "),
    ...(request.format === "sarif" && { sarif: sarifOf(wanted, unjudged, fileCache.flaws) }),
    notices,
  };
}

/** What needs attention comes first. */
const RANKS = ["fail", "warn", "stale", "missing", "report", "pass"] as const;

function rowOf({ note, criterion, state, changed, result }: PairFreshness): StatusRow {
  const last = {
    outcome: result?.basis.outcome ?? null,
    model: result?.model ?? null,
    finding: result ? worstFinding(result.review) : null,
    result: result?.file ?? null,
  };
  return { note: note.path, criterion: criterion.id, state, changed, ...last };
}

/** Every pair that applies to the named notes. */
function ofNotes(
  fileCache: FileCache,
  catalog: Catalog,
  { notes: named = [], criteria = [], recursive }: StatusRequest,
): Covered {
  const selection = select(fileCache, catalog, criteria.length > 0 ? criteria : allGates(catalog));
  const [{ notes, notices }, freshness] = [notesNamed(fileCache, named, recursive), new Freshness(fileCache)];
  const criterionOf = criterionFinder(fileCache, catalog);
  const coverage = selection.cover(notes);
  return {
    pairs: coverage.pairs.map((pair) => freshness.of(pair)),
    unjudged: coverage.unjudged,
    orphaned: [
      ...notes.flatMap(({ path }) =>
        [...freshness.results.of(path).values()].filter((result) => criterionOf(result) === undefined),
      ),
      ...followMoves(fileCache, freshness, criterionOf).lost,
    ],
    notices: [...notices, ...coverage.notices],
  };
}

/** Every stored result. */
function ofResults(fileCache: FileCache, catalog: Catalog, criteria: string[]): Covered {
  const selection = select(fileCache, catalog, criteria.length > 0 ? criteria : [...allGates(catalog), ...LENSES]);
  const [freshness, criterionOf] = [new Freshness(fileCache), criterionFinder(fileCache, catalog)];
  const { moved, lost: orphaned } = followMoves(fileCache, freshness, criterionOf);
  const pairs: PairFreshness[] = [];
  const paths = freshness.results.notes().sort(compareText);
  for (const path of paths) {
    const [note, reading] = [fileCache.note(path), fileCache.read(path)];
    if (reading.text === undefined && !reading.isMissing)
      fileCache.report(path, `It ${reading.why}, so its results are left out.`);
    for (const result of note ? freshness.results.of(path).values() : []) {
      const criterion = criterionOf(result);
      if (criterion === undefined) orphaned.push(result);
      else if (note && criterion && selection.includes(criterion)) pairs.push(freshness.of({ note, criterion }));
    }
  }
  pairs.push(
    ...moved.filter(
      ({ note, criterion }) => selection.includes(criterion) && !freshness.results.of(note.path).has(criterion.id),
    ),
  );
  const { unjudged } = selection.cover(paths.flatMap((path) => fileCache.note(path) ?? []));
  return { pairs, orphaned, unjudged, notices: [] };
}

/** A note that is gone may have moved. These are the pairs that its results then hold for, and the results that hold for none. */
function followMoves(
  fileCache: FileCache,
  freshness: Freshness,
  criterionOf: ReturnType<typeof criterionFinder>,
): { moved: PairFreshness[]; lost: Result[] } {
  const lost = new Set(freshness.orphans);
  const criteria = [...new Map(freshness.orphans.map((result) => [result.id, criterionOf(result)])).values()];
  const moved = (lost.size > 0 ? [...markdownBelow(fileCache.layout, "")] : []).flatMap((path) => {
    const note = fileCache.note(path);
    const pairs = criteria.flatMap((criterion) => (note && criterion ? freshness.of({ note, criterion }) : []));
    return pairs.filter(({ result }) => result && result.note !== path);
  });
  for (const { result } of moved) if (result) lost.delete(result);
  return { moved, lost: [...lost] };
}

/** The criterion of a result: undefined where it is gone, and null where it is a gate that cannot be used. */
function criterionFinder(
  fileCache: FileCache,
  { gates, broken, critique }: Catalog,
): (result: Result) => Criterion | null | undefined {
  const known = new Map<string, Criterion | null>([
    ...[...gates, critique].map((criterion) => [criterion.id, criterion] as const),
    ...broken.map(({ id }) => [id, null] as const),
  ]);
  return ({ id, basis }) =>
    known.has(id)
      ? known.get(id)
      : basis.criterion === `${id}.md`
        ? conformanceAt(fileCache, basis.criterion)
        : undefined;
}

export interface CriterionView
  extends Pick<Criterion, "id" | "description" | "watches" | "reads" | "requires_type" | "requires_trait"> {
  file: string;
}

export function listCriteria(context: ReviewContext) {
  const fileCache = new FileCache(context.layout);
  const catalog = loadCatalog(fileCache);
  select(fileCache, catalog, allGates(catalog));
  const items = catalog.gates.map(
    ({ identity, text: _text, sha256: _sha256, kind: _kind, ...gate }): CriterionView => ({ ...gate, file: identity }),
  );
  return {
    total: items.length,
    complete: true,
    items,
    more: null,
    own_folder: fileCache.layout.gates,
    flaws: fileCache.flaws,
    notices: [],
  };
}

/** The arguments that have a sweep renew the first note with a stale result. */
function firstStale(pairs: readonly PairFreshness[]): string[] | null {
  const stale = pairs.filter(({ state }) => state === "stale").map(rowOf);
  const note = stale[0]?.note;
  const criteria = stale.filter((row) => row.note === note).map(({ criterion }) => shellWord(criterion));
  return note === undefined ? null : [shellWord(note), "--criteria", ...criteria];
}
