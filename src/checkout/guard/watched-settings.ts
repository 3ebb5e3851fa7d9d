import { basename } from "node:path";
import { parse as parseToml } from "smol-toml";
import { fingerprint } from "../../core/hash.ts";
import { languageOf } from "../../ecosystems/index.ts";
import { child, descendants, parse } from "../../ecosystems/interface/syntax.ts";
import { differing, type Finding, linesOf } from "./compare/finding.ts";
import { parseJson } from "./scripts.ts";

/** Picks out of a file what a test runner reads. Undefined where there is nothing. */
type Extract = (text: string, path: string) => unknown;

const pick = (value: unknown, path: string): unknown =>
  path.split(".").reduce((table, key) => Object(table)[key], value);

function keys(parse: (text: string) => unknown, ...paths: string[]): Extract {
  return (text) => {
    const parsed = parse(text);
    const found = paths.map((path) => [path, pick(parsed, path)]).filter(([, value]) => value !== undefined);
    return found.length > 0 ? Object.fromEntries(found) : undefined;
  };
}

function toml(text: string): unknown {
  try {
    return JSON.parse(JSON.stringify(parseToml(text)));
  } catch {
    return {};
  }
}

const plainLines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.replace(/\s/g, ""))
    .filter((line) => !/^(#|;|\/\/|$)/.test(line));

function sections(wanted: RegExp): Extract {
  return (text) =>
    text
      .split(/^(?=\[)/m)
      .filter((section) => wanted.test(section))
      .flatMap(plainLines)
      .join("\n") || undefined;
}

/** A file's meaning, whatever its layout and comments. */
export const whole: Extract = async (text, path) => {
  const language = languageOf(path);
  if (language) return (await parse(language.grammar, text)).form;
  const json = parseJson(text);
  return Object.keys(json).length > 0 ? json : plainLines(text).join("\n") || undefined;
};

/** Vite's file is mostly about the build; its `test` and `alias` keys are what reach the tests. */
const viteTest: Extract = async (text, path) => {
  const language = languageOf(path);
  const nodes = language ? [...descendants(await parse(language.grammar, text))] : [];
  const settings = nodes.filter(
    (node) => node.type === "pair" && /^(test|alias)$/.test(child(node, "key")?.text ?? ""),
  );
  return settings.some((node) => child(node, "key")?.text === "test")
    ? settings.map(({ form }) => form).join()
    : undefined;
};

const cargoTargets: Extract = (text) => {
  const manifest = toml(text);
  const targets = [pick(manifest, "lib"), pick(manifest, "bin"), pick(manifest, "test")].flat();
  const isRestricted = (target: unknown) =>
    ["test", "doctest", "harness"].some((key) => pick(target, key) === false) || pick(target, "required-features");
  const settings = [
    targets.filter(isRestricted),
    keys(() => manifest, "package.autotests", "workspace.exclude", "workspace.default-members")(text, ""),
  ]
    .flat()
    .filter(Boolean);
  return settings.length > 0 ? settings : undefined;
};

const FILES: [RegExp, Extract][] = [
  [/^(vitest\.(config|workspace|projects)|(jest|ava|playwright|karma|wdio)\.conf(ig)?)(\.[\w-]+)+$/, whole],
  [
    /^(\.mocharc(\.\w+)?|mocha\.opts|\.taprc|\.rspec|phpunit\.xml(\.dist)?|nextest\.toml|\.?pytest\.(ini|toml)|sitecustomize\.py)$/,
    whole,
  ],
  [/^vite\.config\.[cm]?[jt]s$/, viteTest],
  [/^package\.json$/, keys(parseJson, "jest", "mocha", "ava", "tap", "vitest")],
  [
    /^\.npmrc$/,
    (text) =>
      plainLines(text)
        .filter((line) => /^(script-shell|node-options)=/.test(line))
        .join() || undefined,
  ],
  [/^bunfig\.toml$/, keys(toml, "test")],
  [/^pyproject\.toml$/, keys(toml, "tool.pytest")],
  [/^(setup\.cfg|tox\.ini)$/, sections(/^\[(tool:)?pytest\]/)],
  [/^Cargo\.toml$/, cargoTargets],
];

const cargoRunner: Extract = (text) =>
  plainLines(text)
    .filter((line) => /^(runner|test|t)=|^\[env\]/.test(line))
    .join() || undefined;

export function extractorFor(path: string): Extract | undefined {
  return /(^|\/)\.cargo\/config(\.toml)?$/.test(path)
    ? cargoRunner
    : FILES.find(([name]) => name.test(basename(path)))?.[1];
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
  const concerns = ({ text }: { text: string }) =>
    extract === whole || (text.match(/[\w-]+/g) ?? []).every((word) => settings.includes(word));
  const shown = [...removed, ...added].some(concerns)
    ? { removed: removed.filter(concerns), added: added.filter(concerns) }
    : { removed, added };
  return [
    {
      message: `${what} was ${old === undefined ? "added" : now === undefined ? "removed" : "changed"}`,
      ...shown,
      identity: [old ?? null, now ?? null],
    },
  ];
}
