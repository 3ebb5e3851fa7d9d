// An alteration that is committed straight to the integration branch becomes part of every later base. If the ledger has
// seen it and nobody has approved it, it is looked for against the base that it was first found on.

import type { OpenAlteration } from "../../core/verdict/alteration.ts";
import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import type { GitCall } from "../../system/git/git.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { unique } from "../../util/text/text.ts";
import { isAncestor, wasRewritten } from "../base/integration.ts";
import type { FileTree } from "../content/content.ts";
import { declaredNamesOf } from "../guard/declared-tests.ts";
import type { CheckJob } from "../project/check-job.ts";
import { isTestPath } from "../project/test-paths.ts";
import { KnownFacts } from "../repository/known-facts.ts";
import type { Change } from "./change.ts";
import { reworkedForms } from "./reworked-alterations.ts";

export async function carriedAlterations(
  change: Change,
  { check, runsTests }: CheckJob,
  open: readonly OpenAlteration[],
  tally: Tally | undefined,
  compare: (before: FileTree, after: FileTree) => Promise<Concern[]>,
): Promise<Concern[]> {
  const { repository, env, base, content } = change;
  const earlier = open.filter(
    (one) => one.kind !== "declaration" && one.base !== base?.commit && (runsTests || one.check === check.name),
  );
  if (!base || earlier.length === 0) return [];

  // Most were undone long ago, so each is looked for only once in each version of its file.
  const absent = new KnownFacts(repository, "absent-alterations");
  // A file that is gone may be any of the tests, under another name.
  const isAnyGone = earlier.some(({ path }) => !content.has(path ?? ""));
  const testFiles = isAnyGone && fingerprint([...content.keys()].filter(isTestPath));
  const factOf = ({ id, path }: OpenAlteration) => `${id} ${check.name} ${content.get(path ?? "")?.id ?? testFiles}`;
  const passed = tally && declaredNamesOf(tally.named("passed"));
  const hasStopped = (one: OpenAlteration) =>
    one.check === check.name && one.stopped?.length && one.stopped.every((name) => passed?.has(name) === false);
  const suspects = earlier.filter((one) => (one.stopped ? hasStopped(one) : !absent.has(factOf(one))));

  const carried: Concern[] = [];
  for (const commit of unique(suspects.flatMap((one) => one.base ?? []))) {
    if (!(await isBehind(commit, base.commit, { cwd: repository.root, env }))) continue;
    const sought = suspects.filter((one) => one.base === commit);
    for (const { id, kind, message, path, stopped } of sought)
      if (stopped) carried.push({ ...plainConcern(kind, id, message), path, stopped });
    const inFiles = sought.filter(({ stopped }) => !stopped);
    const old = inFiles.length > 0 && (await change.filesAt(commit));
    if (!old) continue;
    const found = await compare(withOldVersions(content, old, inFiles), content);
    for (const one of inFiles) {
      const concern = found.find(({ id }) => id === one.id);
      const concernsIn = (files: FileTree) => compare(withOldVersions(files, old, [one]), files);
      const search = { alteration: one, range: `${commit}..${base.commit}`, concernsIn, absent };
      const forms = concern ? [concern] : one.path === null ? [] : await reworkedForms(change, search);
      carried.push(...forms);
      if (forms.length === 0) absent.add(factOf(one));
    }
  }
  absent.save();
  return carried;
}

/** A commit that was amended counts too, unless the base is older than it. */
async function isBehind(commit: string, base: string, call: GitCall): Promise<boolean> {
  if (await isAncestor(commit, base, call)) return true;
  return !(await isAncestor(base, commit, call)) && wasRewritten(commit, call);
}

/** Only the altered files are set back, so that the guard need not read all that has been accepted since. */
function withOldVersions(content: FileTree, old: FileTree, alterations: readonly OpenAlteration[]): FileTree {
  const before = new Map(content);
  const paths = alterations.flatMap(({ path }) => path ?? []);
  // A file that is new or gone may have been moved.
  const onlyIn = (one: FileTree, other: FileTree) => [...one.keys()].filter((path) => !other.has(path));
  const gone = paths.every((path) => old.has(path)) ? [] : onlyIn(old, content);
  const added = paths.every((path) => content.has(path)) ? [] : onlyIn(content, old);
  for (const path of [...paths, ...gone, ...added]) {
    const file = old.get(path);
    if (file) before.set(path, file);
    else before.delete(path);
  }
  return before;
}
