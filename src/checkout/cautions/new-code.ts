// Finds stubs, swallowed errors and suppressions in new source, and new packages and silenced rules in settings.

import type { Caution, CautionKind } from "../../core/verdict/caution.ts";
import { ECOSYSTEMS, ecosystemOf } from "../../ecosystems/index.ts";
import type { NameList } from "../../ecosystems/interface/source/caution-signs.ts";
import { clip, plural, someOf, unique } from "../../util/text/text.ts";
import { type EditedFile, newMatches } from "./new-lines.ts";

/** In any language: an error that says the work is not done, or a comment that does. */
const STUB =
  /\b(throw|raise|panic|abort|fatal)\b[^\n"'`]*["'`][^\n"'`]*?(not (yet )?implemented( yet)?\W*["'`]|implement me|\bTODO\b)|(\/\/|#|\/\*)\s*((TODO|FIXME)\W+(implement|finish|fill in|replace with (a |the )?real)\b|(placeholder|stub|dummy|fake) implementation)/i;

export async function cautionsInSource(file: EditedFile): Promise<Caution[]> {
  const { path } = file;
  if (!ecosystemOf(path)) return [];
  const signs = (await ecosystemOf(path)?.loadCautionSigns?.())?.signs;
  const find = (kind: CautionKind, what: string, patterns: (RegExp | undefined)[]): Caution[] => {
    const found = patterns.flatMap((pattern) => (pattern ? newMatches(file, pattern) : []));
    const [first] = found;
    const others = unique(found.map(({ line }) => line)).length - 1;
    const more = others > 0 ? `, and ${plural(others, "more line")} like it` : "";
    return first ? [{ kind, path, line: first.line, message: `${what}: ${clip(first.text, 120)}${more}` }] : [];
  };
  return [
    ...find("stub", "new code is a stub", [STUB, signs?.stub]),
    ...find("swallowed-error", "new code swallows errors", [signs?.swallowedError]),
    ...find("suppression", "a warning is newly suppressed", [signs?.suppression]),
  ];
}

/** A package or a rule that only moves from one of the changed files to another is not new. */
export async function cautionsInSettings(files: readonly EditedFile[]): Promise<Caution[]> {
  // A manifest may be source itself, as `setup.py` is.
  const ecosystems = unique(files.flatMap(({ path }) => ecosystemOf(path) ?? ECOSYSTEMS));
  const loaded = await Promise.all(ecosystems.flatMap((one) => one.loadCautionSigns?.() ?? []));
  return loaded.flatMap(({ signs }) => [
    ...newNames(files, signs.manifests, "dependency", ["a new dependency", "new dependencies"]),
    ...newNames(files, signs.silencers ?? [], "suppression", [
      "a rule is newly turned off",
      "rules are newly turned off",
    ]),
  ]);
}

function newNames(
  files: readonly EditedFile[],
  lists: readonly NameList[],
  kind: CautionKind,
  [one, several]: [string, string],
): Caution[] {
  const namesIn = (path: string, text: string) =>
    lists.flatMap((list) => (list.path.test(path) ? list.namesIn(text) : []));
  const known = new Set(files.flatMap(({ path, before }) => namesIn(path, before)));
  return files.flatMap(({ path, after, newLines }): Caution[] => {
    const added = unique(namesIn(path, after)).filter((name) => !known.has(name));
    if (added.length === 0) return [];
    const lines = after.toLowerCase().split("\n");
    const word = added[0]?.toLowerCase().split(" ")[0] ?? "";
    const line = [...newLines].find((number) => lines[number - 1]?.includes(word));
    return [{ kind, path, line: line ?? null, message: `${added.length === 1 ? one : several}: ${someOf(added)}` }];
  });
}
