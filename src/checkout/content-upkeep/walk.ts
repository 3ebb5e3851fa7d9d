// Follows kept commits to their objects. Git's own walks give one path for a blob, and stop at the first that is lacking.

import type { ObjectType } from "../../core/export/carried-content.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import type { StoreFolder } from "../content/store-folder.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";

export interface Reached {
  type: ObjectType;
  paths: Set<string>;
  /** Whether it is a file of credentials at each of its paths. */
  isCredential: boolean;
}

export const pathOfAny = ({ paths }: Reached): string => paths.values().next().value ?? "";

/** Gives the bytes of those of these commits or trees that it has. */
export type Source = (ids: readonly string[]) => AsyncIterable<[string, Buffer]> | Iterable<[string, Buffer]>;

const TREE_MODE = "40000";

function* entriesOf(tree: Buffer): Iterable<[mode: string, name: string, id: string]> {
  for (let at = 0, end = tree.indexOf(0); end !== -1; at = end + 21, end = tree.indexOf(0, at)) {
    const space = tree.indexOf(" ", at);
    const name = displayPath(tree.toString("latin1", space + 1, end));
    yield [tree.toString("latin1", at, space), name, tree.toString("hex", end + 1, end + 21)];
  }
}

/** Every object that these commits name, whether or not `source` has it. */
export async function walk(commits: Iterable<string>, source: Source): Promise<Map<string, Reached>> {
  const reached = new Map<string, Reached>();
  let next = new Map<string, string[]>();
  function reach(id: string, type: ObjectType, path: string, isCredential = false): void {
    const known = reached.get(id) ?? { type, paths: new Set(), isCredential };
    reached.set(id, known);
    known.isCredential &&= isCredential;
    if (known.paths.has(path)) return;
    known.paths.add(path);
    if (type !== "blob") next.set(id, [...(next.get(id) ?? []), path]);
  }

  for (const commit of commits) reach(commit, "commit", "");
  while (next.size > 0) {
    const level = next;
    next = new Map();
    for await (const [id, bytes] of source([...level.keys()])) {
      if (reached.get(id)?.type === "commit") reach(bytes.toString("latin1", 5, 45), "tree", "");
      else
        for (const [mode, name, inner] of entriesOf(bytes))
          for (const path of (level.get(id) ?? []).map((folder) => folder + name))
            if (mode === TREE_MODE) reach(inner, "tree", `${path}/`);
            else reach(inner, "blob", path, mode !== FILE_MODES.link && isCredentialFile(path));
    }
  }
  return reached;
}

/** The type of each object in the store, by its id. */
export async function inventoryOf(folder: StoreFolder): Promise<Map<string, string>> {
  const listing = await folder.git(["cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)"]);
  return new Map(
    [...listing.toString().matchAll(/^(\w+) (commit|tree|blob)$/gm)].map(([, id = "", type = ""]) => [id, type]),
  );
}

export const commitsIn = (inventory: ReadonlyMap<string, string>): string[] =>
  [...inventory].flatMap(([id, type]) => (type === "commit" ? id : []));

/** It throws where an object cannot be read, so that no passing failure is taken for the lack of it. */
export function storeAsSource(folder: StoreFolder) {
  return async function* (ids: readonly string[]): AsyncIterable<[string, Buffer]> {
    const [objects, lacking] = [folder.objects(), await folder.lacking(ids)];
    const present = ids.filter((id) => !lacking.has(id));
    for (const id of present) objects.expect(id);
    for (const id of present) yield [id, await objects.read(id)];
  };
}
