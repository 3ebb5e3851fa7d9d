// A finished task's own change, apart from all that has come after it.

import { diffArrays } from "diff";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { RecheckSubject } from "../../ledger/recheck/recheck.ts";
import { History } from "../base/base.ts";
import type { Edit } from "../base/upstream.ts";
import { editsOfHandoff } from "../blame/edits.ts";
import type { Change } from "../change/change.ts";
import { type ContentFile, changedPaths, type FileTree, fileFromBytes } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { textAt } from "../guard/compare/file-version.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";

/** Sets or removes files. One that is there keeps its mode, unless the edit changes that. */
export function withEdits(content: FileTree, edits: readonly Edit[]): FileTree {
  const edited = new Map(content);
  for (const { path, from, to } of edits) {
    const mode = from && from.mode === to?.mode ? content.get(path)?.mode : undefined;
    if (to) edited.set(path, mode && mode !== to.mode ? inMode(to, mode) : to);
    else edited.delete(path);
  }
  return edited;
}

const inMode = (file: ContentFile, mode: string): ContentFile => ({
  id: file.id,
  mode,
  size: () => file.size(),
  read: () => file.read(),
});

export interface HandoffContent {
  /** What the task started from, with what it merged in. */
  before: FileTree;
  after: FileTree;
}

/** Returns null if it was not kept on this machine. */
export async function contentAtHandoff({ code }: RecheckSubject, store: ContentStore): Promise<HandoffContent | null> {
  const after = code && (await store.filesOf(code));
  if (!after) return null;
  const undoing = (await editsOfHandoff(code.changes, store)).map(({ path, from, to }) => ({
    path,
    from: to,
    to: from,
  }));
  return { before: withEdits(after, undoing), after };
}

/** The change as it was handed off, against the base that it had then. */
export async function changeAtHandoff(
  subject: RecheckSubject,
  ledger: LedgerClient,
  scanned: CheckoutScan,
): Promise<Change | null> {
  const { repository, env } = scanned;
  const { baseline } = subject;
  const store = new ContentStore(repository, env);
  const [kept, started] = [await contentAtHandoff(subject, store), baseline && (await store.filesOf(baseline))];
  if (!kept || !baseline || !started) return null;
  const history = new History(scanned);
  const commit = baseline.integration?.base ?? baseline.base;
  const accepted = commit && (baseline.is_base ? started : (await history.at(commit))?.content);
  const mergedIn = changedPaths(started, kept.before);
  const merges = mergedIn.map((path) => ({ path, from: undefined, to: kept.before.get(path) }));
  const base = accepted ? { commit, content: withEdits(accepted, merges), mergedIn: new Set(mergedIn) } : null;
  const start = base && changedPaths(base.content, kept.before).length === 0 ? null : kept.before;
  return { repository, env, ledger, base, start, content: kept.after, filesAt: history.against().filesAt };
}

/** The checkout's content, as a change that consists only of the lines which the task added and which are still there. */
export async function ownLinesIn(change: Change, edits: readonly Edit[]): Promise<Change> {
  const { content } = change;
  const undoing: Edit[] = [];
  for (const edit of edits) {
    const now = content.get(edit.path);
    if (now && edit.to)
      undoing.push({
        path: edit.path,
        from: now,
        to: now.id === edit.to.id ? edit.from : await withoutLinesOf(edit, now),
      });
  }
  return { ...change, start: withEdits(content, undoing) };
}

async function withoutLinesOf({ path, from, to }: Edit, now: ContentFile): Promise<ContentFile> {
  const linesOf = async (file: ContentFile | undefined) =>
    file ? (await textAt(new Map([[path, file]]), path))?.text.split("\n") : [];
  const [before, after, present] = [await linesOf(from), await linesOf(to), await linesOf(now)];
  if (!before || !after || !present) return now;
  const isOwn = diffArrays(before, after).flatMap(({ added, removed, value }) =>
    removed ? [] : value.map(() => added),
  );
  let index = 0;
  const others = diffArrays(after, present).flatMap(({ added, removed, value }) =>
    added ? value : value.filter(() => !isOwn[index++] && !removed),
  );
  return fileFromBytes(Buffer.from(others.join("\n")), now.mode);
}
