import { linesOf } from "../../core/verdict/concern.ts";
import { ECOSYSTEMS, languageOf, loadRunners } from "../../ecosystems/index.ts";
import { parse } from "../../ecosystems/interface/syntax.ts";
import {
  type Extract,
  jsonTable,
  plainLines,
  type ScriptFormat,
  type WatchedFile,
} from "../../ecosystems/interface/watched-files.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { differingLines, type GuardFinding } from "./compare/finding.ts";

/** The files of every ecosystem and runner that decide what a check runs. */
export interface WatchedFiles {
  settings: WatchedFile[];
  scripts: ScriptFormat[];
}

export async function loadWatchedFiles(): Promise<WatchedFiles> {
  const ecosystems = await Promise.all(ECOSYSTEMS.flatMap((ecosystem) => ecosystem.loadWatchedFiles?.() ?? []));
  return {
    settings: [...ecosystems, ...(await loadRunners())].flatMap(({ settings = [] }) => settings),
    scripts: ecosystems.flatMap(({ scripts }) => scripts ?? []),
  };
}

/** Extracts a file's whole meaning, whatever its layout and comments. */
export const extractWhole: Extract = async (text, path) => {
  const language = await languageOf(path);
  if (language) return (await parse(language.grammar, text)).form;
  const json = jsonTable(text);
  return Object.keys(json).length > 0 ? json : plainLines(text).join("\n") || undefined;
};

/** Returns an extractor for all that runners read from a file, or undefined if none of them reads it. */
export function extractorFor({ settings }: WatchedFiles, path: string): Extract | undefined {
  const extractors = settings.filter((file) => file.path.test(path)).map(({ extract = extractWhole }) => extract);
  if (extractors.length <= 1) return extractors[0];
  return async (text, _path, start) => {
    const tables = (await Promise.all(extractors.map((extract) => extract(text, path, start)))).filter(Boolean);
    return tables.length > 0 ? Object.assign({}, ...tables) : undefined;
  };
}

export async function compareSettings(
  what: string,
  extract: Extract,
  path: string,
  before: string | null,
  after: string | null,
): Promise<GuardFinding[]> {
  const [old, now] = await Promise.all(
    [before, after].map((text) => (text === null ? undefined : extract(text, path, before ?? ""))),
  );
  if (fingerprint(old) === fingerprint(now)) return [];
  // If only part of the file matters, an unrelated change such as a version bump is neither shown nor approved.
  const settings = JSON.stringify([old, now]).replace(/\s/g, "");
  const { removed, added } = differingLines(linesOf(before), linesOf(after));
  const isRelevant = ({ text }: { text: string }) =>
    extract === extractWhole || (text.match(/[\w-]+/g) ?? []).every((word) => settings.includes(word));
  const shown = [...removed, ...added].some(isRelevant)
    ? { removed: removed.filter(isRelevant), added: added.filter(isRelevant) }
    : { removed, added };
  return [
    {
      message: `${what} was ${old === undefined ? "added" : now === undefined ? "removed" : "changed"}`,
      ...shown,
      identity: [old ?? null, now ?? null],
    },
  ];
}
