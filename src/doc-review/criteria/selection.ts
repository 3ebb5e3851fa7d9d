import { posix } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { didYouMean, quoted, someOf, unique } from "../../util/text/text.ts";
import { markdownBelow } from "../documents/documents.ts";
import type { FileCache } from "../documents/file-cache.ts";
import { COLLECTION_FILE, foldersAbove, hasType, typeName } from "../documents/note-types.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { type Catalog, LENSES } from "./catalog.ts";
import { collectionOf, isLabelOnly, typeSpecOf } from "./conformance.ts";
import { type Criterion, lensOf, type Pair } from "./criteria.ts";

/** A note that cannot be judged against something that was asked for. */
export interface Unjudged {
  note: string;
  /** A lens, or a gate's id. */
  criterion: string;
  reason: string;
}

export interface Coverage {
  pairs: Pair[];
  unjudged: Unjudged[];
  /** Whether something that was asked for can have no result. */
  hasGaps: boolean;
  notices: Notice[];
}

export interface Selection {
  includes(criterion: Criterion): boolean;
  /** The pairs that apply to these notes, and what is left without one. */
  cover(notes: readonly Note[]): Coverage;
}

function applies({ requires_type, requires_trait }: Criterion, note: Note): boolean {
  const anyOf = (wanted: string[], has: (one: string) => boolean) => wanted.length === 0 || wanted.some(has);
  return (
    anyOf(requires_type, (type) => hasType(note, type)) &&
    anyOf(requires_trait, (trait) => note.traits.some((own) => own.toLowerCase() === trait.toLowerCase()))
  );
}

/** Refuses a type as a misspelt gate is refused. A spec may lie anywhere, so any file of its name will do. */
function requireSpec({ layout }: FileCache, type: string): void {
  const paths = [...markdownBelow(layout, "")];
  if (paths.some((path) => typeName(path) === type)) return;
  const known = paths.filter((path) => /(^|\/)types\/[^/]+$/.test(path)).map((path) => `type/${typeName(path)}`);
  throw new VouchError(
    "not_found",
    `There is no spec of the type ${quoted(type)}, and none of these notes has it.`,
    didYouMean(`type/${type}`, known, `Its spec would be types/${type}.md.`),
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
  const isEverything = allGates(catalog).every((name) => names.includes(name));
  const depends = ({ requires_type, requires_trait }: Criterion) => requires_type.length + requires_trait.length > 0;

  /** A type that neither a spec nor a gate knows may be a misspelling of one that these ask for. */
  function byTypeIfMisspelt(note: Note): string[] {
    const isKnown = catalog.gates.some(({ requires_type }) => requires_type.some((type) => hasType(note, type)));
    if (isKnown || isLabelOnly(fileCache, note)) return [];
    const gates = fixed.filter(({ requires_type }) => requires_type.length > 0);
    return [...gates.map(({ id }) => id), ...types.map((type) => `type/${type}`)];
  }

  function coverOne(note: Note): Omit<Coverage, "notices"> {
    const [spec, contract] = [typeSpecOf(fileCache, note), collectionOf(fileCache, note)];
    const own = [spec, contract].filter((found) => typeof found === "object").filter(includes);
    const asksType = names.includes("type") || types.some((type) => note.flaw || hasType(note, type));
    const asksContract =
      names.includes("collection") || collections.some((path) => foldersAbove(note.path).includes(posix.dirname(path)));
    // Without its front matter, there is no telling whether these apply.
    const undecided = note.flaw ? [...fixed.filter(depends).map(({ id }) => id), ...(asksType ? ["type"] : [])] : [];
    const reasons = [
      ...undecided.map((criterion) => ({ criterion, reason: "its front matter does not parse" })),
      ...(asksContract && typeof contract === "string" ? [{ criterion: "collection", reason: contract }] : []),
    ];
    const ofType =
      typeof spec === "string"
        ? (asksType ? ["type"] : byTypeIfMisspelt(note)).map((criterion) => ({ criterion, reason: spec }))
        : [];
    return {
      pairs: [...fixed.filter((criterion) => applies(criterion, note)), ...own].map((criterion) => ({
        note,
        criterion,
      })),
      unjudged: [...reasons, ...ofType].map((found) => ({ note: note.path, ...found })),
      // Many sites use `type` as a mere label. That must not fail every sweep of all gates.
      hasGaps: reasons.length > 0 || (ofType.length > 0 && !(isEverything && isLabelOnly(fileCache, note))),
    };
  }

  function cover(notes: readonly Note[]): Coverage {
    const absent = types.filter((type) => !notes.some((note) => hasType(note, type)));
    for (const type of absent) requireSpec(fileCache, type);
    const each = notes.map(coverOne);
    const pairs = each.flatMap((one) => one.pairs);
    const bare = notes.filter((_, index) => each[index]?.pairs.length === 0 && each[index].unjudged.length === 0);
    const used = new Set(pairs.map(({ criterion }) => criterion.id));
    const idle = [
      ...fixed.map(({ id }) => id).filter((id) => names.includes(id) && !used.has(id)),
      ...absent.map((type) => `type/${type}`),
    ];
    const messages = [
      bare.length > 0 &&
        broken.length === 0 &&
        `Nothing of ${someOf(names)} applies to ${someOf(bare.map(({ path }) => path))}, so nothing there is judged.`,
      pairs.length > 0 && idle.length > 0 && `None of these notes has the type or trait for ${someOf(idle)}.`,
    ];
    return {
      pairs,
      unjudged: each.flatMap((one) => one.unjudged),
      hasGaps: broken.length > 0 || each.some((one) => one.hasGaps),
      notices: messages.flatMap((message): Notice[] => (message ? [{ code: "NO_PAIRS", message }] : [])),
    };
  }
  return { includes, cover };
}
