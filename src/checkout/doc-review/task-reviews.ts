// Measures the reviews that a task requires.

import { join, posix } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { isoTime } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { CHANGE_REVIEW } from "../../core/verdict/change-review.ts";
import { partsOfReview } from "../../core/verdict/required-review.ts";
import { type Catalog, loadCatalog } from "../../doc-review/criteria/catalog.ts";
import { select } from "../../doc-review/criteria/selection.ts";
import { markdownBelow, notesNamed } from "../../doc-review/documents/documents.ts";
import { FileCache } from "../../doc-review/documents/file-cache.ts";
import { givenPath } from "../../doc-review/documents/layout.ts";
import { findingsOf } from "../../doc-review/model-answers/review-findings.ts";
import { reviewStatus } from "../../doc-review/pair-status/pair-status.ts";
import { Freshness, type PairFreshness } from "../../doc-review/results/freshness.ts";
import { resultHash } from "../../doc-review/results/result-file.ts";
import { readLaunch } from "../../doc-review/review-runs/launches.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import type { TaskStatusView } from "../../ledger/proof/status.ts";
import type { MeasuredPair, MeasuredReview } from "../../ledger/requirements/review.ts";
import { clip } from "../../util/text/text.ts";
import { startingContent } from "../base/base.ts";
import { contentOnDisk } from "../content/content.ts";
import { gitCheckout } from "../repository/repository.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { alterationsOf } from "./alterations.ts";
import { layoutOf } from "./project-layout.ts";

/** Puts required reviews in the form that a task stores. A gate that is unknown here may be on another branch, so that is only a notice. */
export function normalizeReviews(
  workspace: Workspace,
  given: readonly string[],
): { reviews: string[]; notices: Notice[] } {
  const fileCache = new FileCache(layoutOf(workspace));
  const [catalog, notices] = [loadCatalog(fileCache), [] as Notice[]];
  const reviews = given.map((review) => {
    if (review === CHANGE_REVIEW) return review;
    const { gate, path } = partsOfReview(review);
    try {
      select(fileCache, catalog, [gate]);
    } catch (error) {
      if (!(error instanceof VouchError)) throw error;
      notices.push({ code: "UNKNOWN_GATE", message: `${error.message} ${error.hint}` });
    }
    const own = givenPath(fileCache.layout, path);
    if ([...markdownBelow(fileCache.layout, own)].some((file) => posix.dirname(file) !== (own || "."))) {
      const message = `A review of ${own || "."} leaves out the folders below it. Give each a --review of its own.`;
      notices.push({ code: "NESTED_NOTES", message });
    }
    return `${gate}:${own || "."}`;
  });
  return { reviews, notices };
}

export async function measureReviews(seen: CheckoutScan, { reviews, baseline }: ProofPlan): Promise<MeasuredReview[]> {
  const { root } = seen.repository;
  const fileCache = new FileCache(layoutOf({ cwd: root, checkout: gitCheckout(seen.repository), env: seen.env }));
  const [catalog, freshness] = [loadCatalog(fileCache), new Freshness(fileCache)];
  const after = contentOnDisk(root, seen.snapshot);
  const before = baseline ? await startingContent(seen, baseline) : after;
  const measure = async (review: string): Promise<MeasuredReview> => {
    try {
      if (!before) throw unjudgeable("What the task started from is not on this machine.");
      const pairs = pairsOf(fileCache, catalog, freshness, review);
      const altered = await alterationsOf(fileCache, review, pairs, { before, after });
      return { review, problem: null, pairs: pairs.map((pair) => measurePair(root, pair)), altered };
    } catch (error) {
      if (!(error instanceof VouchError)) throw error;
      return { review, problem: error.message, pairs: [], altered: [] };
    }
  };
  return Promise.all(reviews.map(measure));
}

const unjudgeable = (why: string) => new VouchError("invalid_input", why, "");

function pairsOf(fileCache: FileCache, catalog: Catalog, freshness: Freshness, review: string): PairFreshness[] {
  const { gate, path } = partsOfReview(review);
  const [selection, { notes, unread }] = [select(fileCache, catalog, [gate]), notesNamed(fileCache, [path])];
  const { pairs, unjudged, hasGaps } = selection.cover(notes);
  const flawed = notes.find(({ flaw }) => flaw);
  const problem =
    (flawed && `The front matter of ${flawed.path} does not parse: ${flawed.flaw}.`) ||
    (unjudged[0] && `${unjudged[0].note} cannot be judged, since ${unjudged[0].reason}.`) ||
    (hasGaps && "A gate of it cannot be used.") ||
    (unread > 0 && "A note of it cannot be read.") ||
    (pairs.length > LIMITS.requiredPairs && `It has over ${LIMITS.requiredPairs} pairs.`);
  if (problem) throw unjudgeable(problem);
  return pairs.map((pair) => freshness.of(pair));
}

function measurePair(root: string, { note, criterion, state, changed, result }: PairFreshness): MeasuredPair {
  const pair = { note: note.path, criterion: criterion.id, changed: [], result: null };
  const paths: Record<string, string> = { note: note.path, criterion: criterion.identity };
  if (state !== "fresh" || !result)
    return {
      ...pair,
      state: state === "stale" ? state : "missing",
      changed: changed.map((what) => paths[what] ?? what),
    };
  const { id, head, review, model, file } = result;
  const [{ outcome }, version] = [head, resultHash(head, review)];
  // A result is a file that anyone can type, so for a task it must be the one that its launch recorded.
  const isBacked = readLaunch(join(root, String(head.run)), Number(head.launch))?.results?.[id] === version;
  if (outcome === "report" || !isBacked) return { ...pair, state: "unbacked" };
  const finding = findingsOf(review).find(({ level }) => level === outcome)?.message ?? "";
  return {
    ...pair,
    state: outcome,
    result: { model, finding: clip(finding, 300), file, version },
  };
}

/** The caller's status with the counts of the checkout's results. The counts are given even where there is no task or ledger. */
export async function withReviewCounts(
  workspace: Workspace,
  statusOfTask: () => Promise<Reply<TaskStatusView>>,
): Promise<Reply<TaskStatusView>> {
  const status = !hasLedger(workspace)
    ? undefined
    : await statusOfTask().catch((error: unknown) => {
        if (!(error instanceof VouchError && error.code === "no_task")) throw error;
      });
  return { ...(status ?? ofNoTask()), review: reviewStatus({ layout: layoutOf(workspace) }, {}).counts };
}

const ofNoTask = (): Reply<TaskStatusView> => ({
  ...{ task: null, title: null, status: null, holder: null, definition: null, contract: null, plan: null, next: null },
  ...{
    verdict: "unverified",
    requirements: [],
    cautions: [],
    missing_checks: [],
    not_covered: [],
    work: null,
    outdated: null,
    review_key: null,
  },
  ...{ mode: "execute", read_only: false, activity: null, review: null, notices: [] },
  judged: { from: "ledger", place: null, at: isoTime(Date.now()) },
});
