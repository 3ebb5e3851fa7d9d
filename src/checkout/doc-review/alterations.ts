import { posix } from "node:path";
import { decodeLoosely } from "../../core/input/decode.ts";
import { partsOfReview } from "../../core/verdict/required-review.ts";
import type { Pair } from "../../doc-review/criteria/criteria.ts";
import { isMarkdown } from "../../doc-review/documents/documents.ts";
import type { FileCache } from "../../doc-review/documents/file-cache.ts";
import { COLLECTION_FILE } from "../../doc-review/documents/note-types.ts";
import { Note } from "../../doc-review/documents/reviewed-note.ts";
import type { Alteration } from "../../ledger/requirements/review.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { unique } from "../../util/text/text.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import { loadProject, parseProject } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";

/** Finds where a task's holder has changed a gate, or which notes it applies to. This does for gates what the guard does for tests. */
export async function alterationsOf(
  fileCache: FileCache,
  review: string,
  pairs: readonly Pair[],
  { before, after }: { before: FileTree; after: FileTree },
): Promise<Alteration[]> {
  const { gate, path: scope } = partsOfReview(review);
  const { root, gates } = fileCache.layout;
  const used = unique(pairs.map(({ criterion }) => criterion.identity));
  // A criterion that was deleted is in no pair, so it is recognised by its path.
  const mayBeCriterion = (path: string) =>
    `${path.replace(/\.md$/, "")}/`.startsWith(`${gates}/${gate}/`) ||
    (/^collection\b/.test(gate) && posix.basename(path) === COLLECTION_FILE && !after.has(path)) ||
    (/^type\b/.test(gate) && path.split("/").includes("types") && !after.has(path));
  const textAtStart = async (path: string) => decodeLoosely((await before.get(path)?.read()) ?? Buffer.alloc(0));

  async function alterationOf(path: string): Promise<Omit<Alteration, "path"> | undefined> {
    if (used.includes(path) || mayBeCriterion(path))
      return { why: "the criterion is not as it was at the start", version: fileCache.versionOf(path) };
    if (path === PROJECT_FILE) {
      const version = fingerprint(loadProject(root).review);
      const isSame = version === fingerprint(parseProject(await textAtStart(path)).review);
      return isSame ? undefined : { why: "[review] is not as it was at the start", version };
    }
    if (!before.has(path) || !isMarkdown(path) || ![path, posix.dirname(path)].includes(scope)) return undefined;
    const kindOf = (note: Note | undefined) =>
      fingerprint(
        note
          ? [note.markdown.hasFrontMatter && fileCache.layout.commonplace, note.type, note.traits].map(
              (part) => part || null,
            )
          : null,
      );
    const [was, is] = [new Note(path, { text: await textAtStart(path) }), fileCache.note(path)];
    if (kindOf(was) === kindOf(is)) return undefined;
    return {
      why: is ? "its type or traits, by which gates apply, have changed" : "the note is gone",
      version: kindOf(is),
    };
  }

  // A criterion that git ignores has no earlier version to compare with, so it counts as changed.
  const unseen = used.filter((identity) => !identity.startsWith("vouch:") && !after.has(identity));
  const alterations: Alteration[] = [];
  for (const path of unique([...changedPaths(before, after), ...unseen])) {
    const found = await alterationOf(path);
    if (found) alterations.push({ path, ...found });
  }
  return alterations;
}
