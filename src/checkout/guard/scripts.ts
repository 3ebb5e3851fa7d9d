import { basename } from "node:path";
import { quoted } from "../../core/text.ts";
import { differing, type Finding, linesOf } from "./compare/finding.ts";

// A check's command often only names a script. These find what it really runs, in package.json and Makefiles.

/** The scripts or rules of one file: what each runs, and the lines that say so. */
type Definitions = Map<string, { text: string; lines: ReturnType<typeof linesOf> }>;

const SCRIPT_RUNNER = /(^|[\s/])(npm|pnpm|yarn|bun|turbo|lerna|nx)(\.cmd)?(\s|$)/;

export const isMakefile = (path: string): boolean => /^(GNUm|M|m)akefile$|\.mk$/.test(basename(path));

export function scriptsOf(packageJson: string): Definitions {
  const lines = linesOf(packageJson);
  const scripts = Object.entries(parseJson(packageJson).scripts ?? {});
  return new Map(
    scripts.map(([name, text]) => {
      const written = lines.filter(
        (line) => line.text.includes(`${JSON.stringify(name)}:`) && line.text.includes(JSON.stringify(text)),
      );
      return [
        name,
        { text: String(text), lines: written.length > 0 ? written : [{ number: 1, text: `${name}: ${text}` }] },
      ];
    }),
  );
}

export function parseJson(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

/** Rules and variables alike, by name. */
export function rulesOf(makefile: string): Definitions {
  const rules: Definitions = new Map();
  let names: string[] = [];
  let continued = false;
  for (const line of linesOf(makefile).filter(({ text }) => !/^\s*(#|$)/.test(text))) {
    if (!continued && !line.text.startsWith("\t"))
      names = /^(?:export |override )?([^:=#?+]+?)\s*(:|[?+]?=)/.exec(line.text)?.[1]?.split(/\s+/) ?? [];
    continued = line.text.endsWith("\\");
    for (const name of names.filter((name) => name !== ".PHONY")) {
      const known = rules.get(name) ?? { text: "", lines: [] };
      rules.set(name, { text: `${known.text} ${line.text.replace(/\s#.*/, "")}`, lines: [...known.lines, line] });
    }
  }
  return rules;
}

/** The names that a command line leads to, through any of these definitions, and all the text on the way. */
export function reachedFrom(
  command: string,
  scripts: readonly Definitions[],
  rules: readonly Definitions[],
): { names: Set<string>; text: string } {
  const names = new Set<string>();
  const texts: string[] = [];
  const visit = (text: string, inMakefile: boolean) => {
    texts.push(text);
    const words = text
      .replace(/^(\S*npm) t\b/, "$1 test")
      .split(/[\s"'(){}$;&|]+|:(?=\s|$)|^\s*[\w-]+:/)
      .map((word) => word.replace(/^npm:/, ""));
    const usesScripts = SCRIPT_RUNNER.test(text) || /\b(run-[sp]|npm-run-all|concurrently|node --run)\b/.test(text);
    const usesMake = inMakefile || /(^|[\s/])g?make(\s|$)/.test(text);
    const isNamed = (name: string) =>
      words.some(
        (word) => word === name || (word.endsWith("*") && word.length > 2 && name.startsWith(word.replace(/\*+$/, ""))),
      );
    const follow = (definitions: readonly Definitions[], isReached: (name: string) => boolean, isRule: boolean) => {
      const found = definitions
        .flatMap((defined) => [...defined])
        .filter(([name]) => !names.has(`${isRule} ${name}`) && isReached(name));
      for (const [name] of found) names.add(`${isRule} ${name}`);
      for (const [, { text }] of found) visit(text, isRule);
    };
    if (usesScripts) follow(scripts, (name) => isNamed(name) || isNamed(name.replace(/^(pre|post)/, "")), false);
    if (usesMake) follow(rules, (name) => isNamed(name) || /^(\.IGNORE|\.?SHELL(FLAGS)?|MAKEFLAGS)$/.test(name), true);
  };
  visit(command, false);
  return { names: new Set([...names].map((key) => key.slice(key.indexOf(" ") + 1))), text: texts.join("\n") };
}

export function compareDefinitions(
  sort: string,
  before: Definitions,
  after: Definitions,
  reached: ReadonlySet<string>,
): Finding[] {
  const words = (text = "") => text.trim().split(/\s+/).join(" ");
  return [...reached]
    .filter((name) => words(before.get(name)?.text) !== words(after.get(name)?.text))
    .map((name) => ({
      message: `the ${sort} ${quoted(name)} was ${!before.has(name) ? "added" : after.has(name) ? "changed" : "removed"}`,
      ...differing(before.get(name)?.lines ?? [], after.get(name)?.lines ?? []),
      identity: [words(before.get(name)?.text), words(after.get(name)?.text)],
    }));
}

/** Whether a file is a script that the command runs, rather than source that it checks or tries out. */
export function isScriptOf(path: string, commandText: string): boolean {
  const name = basename(path);
  const isScript =
    /\.(sh|bash|ps1|bat|cmd)$/.test(name) ||
    (/^(scripts?|tools|ci|\.ci)\/|(^|\/)(run[-_]?)?(tests?|check)[^/]*$/.test(path) &&
      !/\.(json|ya?ml|toml|md)$/.test(name));
  const started = commandText.matchAll(
    /(?:\b(?:(?:ba|z)?sh|node|tsx|python[\d.]*|ruby|perl)(?: -\S+)* |^|[\n;&|\t])(?=\s*@?(?:\.\/)?([\w@./-]+))/g,
  );
  return (
    isScript && [...started].some(([, word = ""]) => (path === word || path.endsWith(`/${word}`)) && /[./]/.test(word))
  );
}
