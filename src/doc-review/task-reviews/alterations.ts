import { posix } from "node:path";
import { type Content, changedPaths } from "../../checkout/content/content.ts";
import { loadProject, parseProject } from "../../checkout/project/project.ts";
import { PROJECT_FILE } from "../../checkout/repository/repository.ts";
import { decodeLoosely } from "../../core/input/decode.js";
import type { Alteration } from "../../core/verdict/measurement.ts";
import { partsOfReview } from "../../core/verdict/required-review.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { unique } from "../../util/text/text.ts";
import { COLLECTION_FILE } from "../criteria/conformance.ts";
import type { Pair } from "../criteria/criteria.ts";
import { isMarkdown } from "../documents/documents.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { Note } from "../documents/reviewed-note.ts";

/** What a task's holder has changed about which notes are judged against what. It is to a gate what the guard is to tests. */
export async function alterationsOf(
  shelf: FileCache,
  review: string,
  pairs: readonly Pair[],
  { before, after }: { before: Content; after: Content },
): Promise<Alteration[]> {
  const { gate, path: scope } = partsOfReview(review);
  const { root, gates } = shelf.layout;
  const used = unique(pairs.map(({ criterion }) => criterion.identity));
  // With these too, since one that was deleted is no pair's.
  const mayBeCriterion = (path: string) =>
    `${path.replace(/\.md$/, "")}/`.startsWith(`${gates}/${gate}/`) ||
    (/^collection\b/.test(gate) && posix.basename(path) === COLLECTION_FILE && !after.has(path)) ||
    (/^type\b/.test(gate) && path.split("/").includes("types") && !after.has(path));
  const textAtStart = async (path: string) => decodeLoosely((await before.get(path)?.read()) ?? Buffer.alloc(0));

  async function alterationOf(path: string): Promise<Omit<Alteration, "path"> | undefined> {
    if (used.includes(path) || mayBeCriterion(path))
      return { why: "the criterion is not as it was at the start", version: shelf.versionOf(path) };
    if (path === PROJECT_FILE) {
      const version = fingerprint(loadProject(root).review);
      const isSame = version === fingerprint(parseProject(await textAtStart(path)).review);
      return isSame ? undefined : { why: "[review] is not as it was at the start", version };
    }
    if (!before.has(path) || !isMarkdown(path) || ![path, posix.dirname(path)].includes(scope)) return undefined;
    const kindOf = (note: Note | undefined) =>
      fingerprint(
        note
          ? [note.markdown.hasFrontMatter && shelf.layout.commonplace, note.type, note.traits].map(
              (part) => part || null,
            )
          : null,
      );
    const [was, is] = [new Note(path, { text: await textAtStart(path) }), shelf.note(path)];
    if (kindOf(was) === kindOf(is)) return undefined;
    return {
      why: is ? "its type or traits, by which gates apply, have changed" : "the note is gone",
      version: kindOf(is),
    };
  }

  // A criterion that git ignores has no start to be compared with.
  const unseen = used.filter((identity) => !identity.startsWith("vouch:") && !after.has(identity));
  const alterations: Alteration[] = [];
  for (const path of unique([...changedPaths(before, after), ...unseen])) {
    const found = await alterationOf(path);
    if (found) alterations.push({ path, ...found });
  }
  return alterations;
}
