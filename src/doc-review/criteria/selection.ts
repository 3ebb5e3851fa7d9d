import { posix } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { didYouMean, quoted, unique } from "../../util/text/text.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { COLLECTION_FILE, hasType, typeName } from "../documents/note-types.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { type Catalog, LENSES } from "./catalog.ts";
import { collectionOf, typeSpecOf } from "./conformance.ts";
import { type Criterion, lensOf, type Pair } from "./criteria.ts";

export interface Selection {
  includes(criterion: Criterion): boolean;
  /** The pairs that apply to a note. */
  pairsOf(note: Note): Pair[];
  /** How many of the gates that were asked for cannot be used. */
  broken: number;
}

function applies({ requires_type, requires_trait }: Criterion, note: Note): boolean {
  const anyOf = (wanted: string[], has: (one: string) => boolean) => wanted.length === 0 || wanted.some(has);
  return (
    anyOf(requires_type, (type) => hasType(note, type)) && anyOf(requires_trait, (trait) => note.traits.includes(trait))
  );
}

/** What `--all-gates` stands for. */
export const allGates = ({ gates, broken }: Catalog): string[] => [
  ...unique([...gates, ...broken].map(lensOf)),
  "type",
  "collection",
];

/** The criteria that gate ids, bundles and lenses name. */
export function select(fileCache: FileCache, catalog: Catalog, given: readonly string[]): Selection {
  const names = given.map((name) => name.replace(/\/\*?$/, ""));
  const everyGate = [...catalog.gates, ...catalog.broken];
  const known = unique([...LENSES, ...everyGate.map(lensOf), ...everyGate.map(({ id }) => id)]);
  const below = (lens: string) =>
    names.flatMap((name) => (name.startsWith(`${lens}/`) ? name.slice(lens.length + 1) : []));
  const unknown = names.find((name) => !known.includes(name) && !/^(type|collection)\/./.test(name));
  if (unknown !== undefined) {
    const meant = known.find((id) => id.endsWith(`/${unknown}`)) ?? unknown;
    throw new VouchError(
      "not_found",
      `There is no gate, bundle or lens ${quoted(unknown)}.`,
      didYouMean(meant, known, "See them with: vouch review criteria"),
    );
  }
  const types = below("type").map(typeName);
  const collections = below("collection").map((folder) => {
    const contract = ["kb", "."]
      .map((top) => posix.join(top, folder, COLLECTION_FILE))
      .find((path) => fileCache.read(path).text !== undefined);
    if (contract) return contract;
    throw new VouchError(
      "not_found",
      `${quoted(folder)} has no ${COLLECTION_FILE}.`,
      "Name the folder that has one, from kb/ or from the top.",
    );
  });

  const isNamed = (gate: Pick<Criterion, "id">) => names.includes(gate.id) || names.includes(lensOf(gate));
  function includes(criterion: Criterion): boolean {
    const { kind, identity } = criterion;
    if (kind === "gate") return isNamed(criterion);
    return (
      names.includes(kind) || (kind === "type" ? types.includes(typeName(identity)) : collections.includes(identity))
    );
  }
  const broken = catalog.broken.filter(isNamed);
  for (const { identity, why } of broken) fileCache.report(identity, `This gate is left out, since ${why}.`);
  const fixed = [...catalog.gates, catalog.critique].filter(includes);
  return {
    includes,
    broken: broken.length,
    pairsOf(note) {
      const own = [typeSpecOf(fileCache, note), collectionOf(fileCache, note)].filter(
        (criterion) => criterion !== undefined,
      );
      return [...fixed.filter((criterion) => applies(criterion, note)), ...own.filter(includes)].map((criterion) => ({
        note,
        criterion,
      }));
    },
  };
}
