// An alteration's id changes with its lines and its file. Once it is in the base, a further edit may raise nothing by
// itself, as when a skipped test is reworded, moved or removed. So it is followed through the commits since.

import { LIMITS } from "../../core/input/limits.ts";
import type { OpenAlteration } from "../../core/verdict/alteration.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { gitLines } from "../../system/git/git.ts";
import type { FileTree } from "../content/content.ts";
import type { KnownFacts } from "../repository/known-facts.ts";
import type { Change } from "./change.ts";

const MOST_COMMITS = 50;

interface Search {
  alteration: OpenAlteration;
  /** The commits in which it may have reached the base, as `OLD..NEW`. */
  range: string;
  /** What some content has in the alteration's file, against the base that it was first found on. */
  concernsIn(content: FileTree): Promise<Concern[]>;
  /** Remembers the commits that do not have it. */
  absent: KnownFacts;
}

/** The forms that an alteration has now. It has none unless it was committed, and neither undone nor approved since. */
export async function reworkedForms(change: Change, search: Search): Promise<Concern[]> {
  const { alteration, range, concernsIn, absent } = search;
  const call = { cwd: change.repository.root, env: change.env };
  const commits = await gitLines(["rev-list", "--reverse", range, "--", `:(literal)${alteration.path}`], call);
  const present = commits.length > 0 ? await concernsIn(change.content) : [];
  if (present.length === 0) return [];

  let original: Concern | undefined;
  for (const commit of commits.slice(0, MOST_COMMITS)) {
    const fact = `${alteration.id} ${alteration.check} ${commit}`;
    if (!original && absent.has(fact)) continue;
    const files = await change.filesAt(commit);
    if (!files) continue;
    const found = await concernsIn(files);
    if (!original) {
      original = found.find(({ id }) => id === alteration.id);
      if (!original) absent.add(fact);
    } else if (await areSettled(change, formsOf(original, found))) original = undefined;
  }
  return original ? formsOf(original, present) : [];
}

/** All were found against the same base, so the numbers of their old lines can be compared. */
function formsOf(original: Concern, found: readonly Concern[]): Concern[] {
  const lines = new Set(original.removed.map(({ number, text }) => `${number} ${text}`));
  return found.filter(
    ({ message, removed }) =>
      message === original.message || removed.some(({ number, text }) => lines.has(`${number} ${text}`)),
  );
}

async function areSettled({ ledger }: Change, forms: readonly Concern[]): Promise<boolean> {
  if (forms.length === 0) return true;
  if (!ledger || forms.length > LIMITS.concerns) return false;
  // Only their ids matter to the ledger, and their lines are not masked yet.
  const concerns = forms.map((concern) => ({ ...concern, message: "", removed: [], added: [] }));
  const settled = await ledger.call("settle_concerns", {}, { measured: { concerns } });
  return settled.concerns.every(({ approved_by }) => approved_by !== null);
}
