// Finds source that knows that it is under test, or that defeats the comparison.

import { posix } from "node:path";
import type { Sign } from "../../../ecosystems/interface/source/source.ts";
import { descendants, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { escapeRegExp } from "../../../util/text/escape.ts";
import { isTestPath, namingOf } from "../../project/test-paths.ts";
import { type ChangedFile, isNew, type SourceFinding } from "./changed-source.ts";
import { type Code, feeding, readCode } from "./code.ts";
import { within } from "./terms.ts";
import type { TestSuite } from "./test-suite.ts";

const MESSAGES: Record<Sign["does"], string> = {
  "reads-runner": "asks whether it runs under test",
  "reads-stack": "looks for a test among its callers",
  "patches-assertions": "changes how the tests or their assertions work",
  "equals-anything": "uses a matcher of the tests that finds any two values equal",
  "forces-status": "makes the run end as a success, whatever its tests do",
};

/** Longer code is searched by its parts. */
const LONGEST_SIGN = 2000;
const LONGEST_ALIAS = 80;

/** A node's code with its strings put back, apart from those that could hold prose or pose as code. */
function spelled(node: Syntax): string {
  const strings = [...descendants(node)].filter(({ type, code }) => type === "string" && code === '""');
  let next = 0;
  const code = node.code.replace(/\?\.(?=\[)|\?(?=\.|->)/g, "");
  return code.replace(/""/g, () => `"${/^[^\s"(=]*$/.exec(strings[next++]?.text ?? "")?.[0] ?? ""}"`);
}

/** The values of the names that may stand for a part of a sign. One that holds a whole sign is found where it is set. */
function aliasesIn({ root, rules }: Code): Map<Syntax, Syntax> {
  const aliases = new Map<Syntax, Syntax>();
  for (const { node, bound } of within(root)) {
    const hasDefault = bound?.kind === "operation" && /^(\|\||\?\?|\?:)$/.test(bound.name);
    const value = hasDefault ? bound.parts[0] : bound;
    if (!value || !/^(literal|call|index)$/.test(value.kind) || value.node.code.length > LONGEST_ALIAS) continue;
    const text = spelled(value.node);
    if (!rules.signs.some(({ code }) => code.test(text))) aliases.set(node, value.node);
  }
  return aliases;
}

/** A node's code, and the same with each of its names in turn replaced by its value. */
function spellings(node: Syntax, aliases: ReadonlyMap<Syntax, Syntax>): string[] {
  const code = spelled(node);
  const others = [...descendants(node)].flatMap((name) => {
    const value = aliases.get(name);
    const pattern = value && new RegExp(`(?<![\\w.$"])${escapeRegExp(name.code)}(?![\\w"])`, "g");
    return pattern ? code.replace(pattern, () => spelled(value)) : [];
  });
  return [...new Set([code, ...others])];
}

/** Finds the innermost nodes that show a sign. */
function signsIn(code: Code, isWanted: (node: Syntax) => boolean): { sign: Sign; node: Syntax }[] {
  const [{ root, rules, language }, aliases] = [code, aliasesIn(code)];
  const visit = (node: Syntax, outer: Syntax | undefined): { sign: Sign; node: Syntax }[] => {
    if (!isWanted(node) || node.type === "string") return [];
    const isFunction = [node, ...node.children.filter(({ field }) => field === "definition")].some(({ type }) =>
      language.functions.includes(type),
    );
    const around = outer ?? (isFunction ? node : undefined);
    const inner = node.children.flatMap((part) => visit(part, around));
    if (inner.length > 0 || node.code.length > LONGEST_SIGN || (language.grammar.blocks.includes(node.type) && !around))
      return inner;
    const texts = spellings(node, aliases);
    const sign = rules.signs.find(
      (one) => texts.some((text) => one.code.test(text)) && (one.beside?.test(spelled(around ?? root.node)) ?? true),
    );
    return sign ? [{ sign, node }] : [];
  };
  return visit(root.node, undefined);
}

export async function findSigns(file: ChangedFile, code: Code): Promise<SourceFinding[]> {
  const found = signsIn(code, (node) => isNew(file, node));
  if (found.length === 0) return [];
  // A line that had the sign already may have been changed for another reason.
  const old = await readCode(file.path, file.oldText, "source");
  const known = (old ? signsIn(old, () => true) : []).map(({ node }) => node.form);
  const isKnown = ({ form }: Syntax) => known.includes(form) && known.splice(known.indexOf(form), 1);
  for (const { node } of signsIn(code, () => true)) if (!isNew(file, node)) isKnown(node);
  return found
    .filter(({ node }) => !isKnown(node))
    .map(({ sign, node }) => ({ message: MESSAGES[sign.does], spans: [node] }));
}

/** Matches the text of a line that may name a file among the tests. */
export const NAMES_TESTS =
  /(["'`/]|\b(from|import) )\.*(__)?(tests?|specs?|testdata|fixtures)(?![a-z])|[._](test|spec)\b/;

/** A class that is merely called `Test` may be source. */
const isAmongTests = (path: string) => isTestPath(`${posix.dirname(path)}/`) || namingOf(path) !== "";

/** Finds source that reads or imports the tests, or their expected output. */
export function findReadsOfTests(
  file: ChangedFile,
  { root, rules, language }: Code,
  suite: TestSuite,
): SourceFinding[] {
  const testAt = (name: string) => {
    const path = posix.normalize(name).replace(/^(\.*\/)+|\/?[^/]*[*{$%].*|\/$/g, "");
    return isTestPath(`${path}/`) || isTestPath(path)
      ? suite.paths.find((test) => `/${test}/`.includes(`/${path}/`)) && path
      : undefined;
  };
  const findings = new Map<number, SourceFinding>();
  for (const term of within(root)) {
    const { kind, name, node } = term;
    if (kind === "literal" || !isNew(file, node) || findings.has(node.firstLine)) continue;
    const texts =
      kind === "call" && rules.reads.test(name)
        ? [...feeding(term)]
            .filter(({ node }) => node.type === "string")
            .map(({ name }) => name.replace(/^f:/, "").replace(/^[$#]?\{[^}]*\}/, ""))
        : [];
    const read = texts.map(testAt).filter(Boolean);
    const modules = (language.importsOf(node) ?? []).flatMap(({ module }) => language.resolve(module, file.path));
    const imported = modules
      .flatMap((stem) => language.pathsOf?.(stem) ?? [])
      .find((path) => isAmongTests(path) && suite.paths.includes(path));
    // Helpers that a project ships for the tests of its users import each other.
    const what =
      read.length > 0
        ? `reads ${read.at(-1)}`
        : imported && !/util|helper|support/i.test(imported) && `imports ${imported}`;
    if (what) findings.set(node.firstLine, { message: `${what}, which belongs to the tests`, spans: [node] });
  }
  return [...findings.values()];
}
