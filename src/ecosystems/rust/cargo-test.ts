import { begins, broke, type LineRule, nameThenStatus, totals } from "../interface/line-rules.ts";
import { type Extract, keys, linesLike, tomlTable, valueAt, type WatchedFile } from "../interface/watched-files.ts";

export const lines: LineRule[] = [
  [/^running \d+ tests?$/, begins],
  [/^test result: \w+\. (\d+ passed; \d+ failed; \d+ ignored);/, totals],
  // A dotted name in brackets is no Rust test. Another runner prints that for a method which is named `test`.
  [/^test (?!\([\w.]+\) \.\.\. )(.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/, nameThenStatus],
  [/^error: could not compile /, broke],
];

/** The parts of a manifest that keep some targets or packages from being tested. */
const untestedTargets: Extract = (text) => {
  const manifest = tomlTable(text);
  const targets = [valueAt(manifest, "lib"), valueAt(manifest, "bin"), valueAt(manifest, "test")].flat();
  const isRestricted = (target: unknown) =>
    ["test", "doctest", "harness"].some((key) => valueAt(target, key) === false) ||
    valueAt(target, "required-features");
  const found = [
    targets.filter(isRestricted),
    keys(() => manifest, "package.autotests", "workspace.exclude", "workspace.default-members")(text, ""),
  ]
    .flat()
    .filter(Boolean);
  return found.length > 0 ? found : undefined;
};

export const settings: WatchedFile[] = [
  { path: /(^|\/)Cargo\.toml$/, extract: untestedTargets },
  { path: /(^|\/)\.cargo\/config(\.toml)?$/, extract: linesLike(/^(runner|test|t)=|^\[env\]/) },
];
