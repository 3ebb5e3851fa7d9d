// Finds stubs, swallowed errors and suppressions in new source, and new packages in manifests.

import type { Caution, CautionKind } from "../../core/verdict/caution.ts";
import { ECOSYSTEMS, ecosystemOf } from "../../ecosystems/index.ts";
import { clip, plural, someOf, unique } from "../../util/text/text.ts";
import { isGenerated } from "../project/product-code.ts";
import { type EditedFile, newMatches } from "./new-lines.ts";

/** In any language: an error that says the work is not done, or a comment that does. */
const STUB =
  /\b(throw|raise|panic|abort|fatal)\b[^\n"'`]*["'`][^\n"'`]*?(not (yet )?implemented( yet)?\W*["'`]|implement me|\bTODO\b)|(\/\/|#|\/\*)\s*((TODO|FIXME)\W+(implement|finish|fill in|replace with (a |the )?real)\b|(placeholder|stub|dummy|fake) implementation)/i;

export async function cautionsInSource(file: EditedFile): Promise<Caution[]> {
  const { path, after } = file;
  if (!ecosystemOf(path) || isGenerated(after)) return [];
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

/** A package that only moves from one of the changed manifests to another is not new. */
export async function newDependencies(files: readonly EditedFile[]): Promise<Caution[]> {
  const others = files.filter(({ path }) => !ecosystemOf(path));
  const loaded =
    others.length > 0 ? await Promise.all(ECOSYSTEMS.flatMap((one) => one.loadCautionSigns?.() ?? [])) : [];
  return loaded.flatMap(({ signs }) => {
    const namesIn = (path: string, text: string) =>
      signs.manifests.find((one) => one.path.test(path))?.packagesIn(text) ?? [];
    const known = new Set(files.flatMap(({ path, before }) => namesIn(path, before)));
    return files.flatMap(({ path, after, newLines }): Caution[] => {
      const added = unique(namesIn(path, after)).filter((name) => !known.has(name));
      if (added.length === 0) return [];
      const lines = after.toLowerCase().split("\n");
      const line = [...newLines].find((number) => lines[number - 1]?.includes(added[0]?.toLowerCase() ?? ""));
      const what = added.length === 1 ? "a new dependency" : "new dependencies";
      return [{ kind: "dependency", path, line: line ?? null, message: `${what}: ${someOf(added)}` }];
    });
  });
}
