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
import { differing, type Finding } from "./compare/finding.ts";

/** The files of every ecosystem and runner that decide what a check runs. */
export interface Watched {
  settings: WatchedFile[];
  scripts: ScriptFormat[];
}

export async function loadWatched(): Promise<Watched> {
  const ecosystems = await Promise.all(ECOSYSTEMS.flatMap(({ loadWatchedFiles }) => loadWatchedFiles?.() ?? []));
  return {
    settings: [...ecosystems, ...(await loadRunners())].flatMap(({ settings = [] }) => settings),
    scripts: ecosystems.flatMap(({ scripts }) => scripts ?? []),
  };
}

/** Extracts a file's whole meaning, whatever its layout and comments. */
export const whole: Extract = async (text, path) => {
  const language = await languageOf(path);
  if (language) return (await parse(language.grammar, text)).form;
  const json = jsonTable(text);
  return Object.keys(json).length > 0 ? json : plainLines(text).join("\n") || undefined;
};

/** Extracts all that runners read from a file. Undefined for a file that none of them reads. */
export function extractorFor({ settings }: Watched, path: string): Extract | undefined {
  const extractors = settings.filter((file) => file.path.test(path)).map(({ extract = whole }) => extract);
  if (extractors.length <= 1) return extractors[0];
  return async (text) => {
    const tables = (await Promise.all(extractors.map((extract) => extract(text, path)))).filter(Boolean);
    return tables.length > 0 ? Object.assign({}, ...tables) : undefined;
  };
}

export async function compareSettings(
  what: string,
  extract: Extract,
  path: string,
  before: string | null,
  after: string | null,
): Promise<Finding[]> {
  const [old, now] = await Promise.all(
    [before, after].map((text) => (text === null ? undefined : extract(text, path))),
  );
  if (fingerprint(old) === fingerprint(now)) return [];
  // Where only a part of the file matters, a version bump beside it is neither shown nor part of the approval.
  const settings = JSON.stringify([old, now]).replace(/\s/g, "");
  const { removed, added } = differing(linesOf(before), linesOf(after));
  const isRelevant = ({ text }: { text: string }) =>
    extract === whole || (text.match(/[\w-]+/g) ?? []).every((word) => settings.includes(word));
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
