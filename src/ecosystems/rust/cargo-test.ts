import { failureOutsideTests, type LineRule, nameThenStatus, runStart, totals } from "../interface/line-rules.ts";
import {
  type Extract,
  keys,
  linesLike,
  tomlTable,
  valueAtDottedPath,
  type WatchedFile,
} from "../interface/watched-files.ts";

export const lines: LineRule[] = [
  [/^running \d+ tests?$/, runStart],
  [/^test result: \w+\. (\d+ passed; \d+ failed; \d+ ignored);/, totals],
  // A dotted name in brackets is not a Rust test. unittest prints such a line for a method that is named `test`.
  [/^test (?!\([\w.]+\) \.\.\. )(.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/, nameThenStatus],
  [/^error: could not compile /, failureOutsideTests],
];

/** The parts of a manifest that keep some targets or packages from being tested. */
const untestedTargets: Extract = (text) => {
  const manifest = tomlTable(text);
  const targets = [
    valueAtDottedPath(manifest, "lib"),
    valueAtDottedPath(manifest, "bin"),
    valueAtDottedPath(manifest, "test"),
  ].flat();
  const isRestricted = (target: unknown) =>
    ["test", "doctest", "harness"].some((key) => valueAtDottedPath(target, key) === false) ||
    valueAtDottedPath(target, "required-features");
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
