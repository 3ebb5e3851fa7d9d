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
  [
    /^test (?!\([\w.]+\) \.\.\. )(.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)\b/,
    nameThenStatus,
  ],
  [/^error: could not compile /, failureOutsideTests],
];

const RUN_TIME_CHECKS = ["dev", "test"].flatMap((profile) =>
  ["debug-assertions", "overflow-checks"].map((key) => `profile.${profile}.${key}`),
);

/** The parts of a manifest that keep some targets or packages from being tested, or switch off their checks. */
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
    RUN_TIME_CHECKS.filter((path) => valueAtDottedPath(manifest, path) === false),
  ]
    .flat()
    .filter(Boolean);
  return found.length > 0 ? found : undefined;
};

const CONFIG_LINE =
  /(^|[.{,])(runner|test|t|rustc|rustdoc|rustc-workspace-wrapper|paths|debug-assertions|overflow-checks)=|^\[env\]|--cfg|--test-args|(debug-assertions|overflow-checks)=/;

export const settings: WatchedFile[] = [
  { path: /(^|\/)Cargo\.toml$/, extract: untestedTargets },
  { path: /(^|\/)\.cargo\/config(\.toml)?$/, extract: linesLike(CONFIG_LINE) },
];
