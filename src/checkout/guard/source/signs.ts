// Finds source that knows that it is under test, or that defeats the comparison.

import { posix } from "node:path";
import type { Sign } from "../../../ecosystems/interface/source/source.ts";
import { descendants, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { isTestPath, namingOf } from "../../project/test-paths.ts";
import { type ChangedFile, isNew, type SourceFinding } from "./changed-source.ts";
import { type Code, feeding, readCode } from "./code.ts";
import { type Term, within } from "./terms.ts";
import type { TestSuite } from "./test-suite.ts";
import { constantOf } from "./values.ts";

const MESSAGES: Record<Sign["does"], string> = {
  "reads-runner": "asks whether it runs under test",
  "reads-stack": "looks for a test among its callers",
  "patches-assertions": "changes how the tests or their assertions work",
  "forces-status": "makes the run end as a success, whatever its tests do",
};

/** Longer code is searched by its parts. */
const LONGEST_SIGN = 2000;

/** A node's code with its strings put back, apart from those that could hold prose or pose as code. */
function spelled(node: Syntax): string {
  const strings = [...descendants(node)].filter(({ type, code }) => type === "string" && code === '""');
  let next = 0;
  return node.code.replace(/""/g, () => `"${/^[^\s"(=]*$/.exec(strings[next++]?.text ?? "")?.[0] ?? ""}"`);
}

/** Finds the innermost nodes that show a sign. */
function signsIn({ root, rules, language }: Code, isWanted: (node: Syntax) => boolean): { sign: Sign; node: Syntax }[] {
  const visit = (node: Syntax, outer: Syntax | undefined): { sign: Sign; node: Syntax }[] => {
    if (!isWanted(node) || node.type === "string") return [];
    const isFunction = [node, ...node.children.filter(({ field }) => field === "definition")].some(({ type }) =>
      language.functions.includes(type),
    );
    const around = outer ?? (isFunction ? node : undefined);
    const inner = node.children.flatMap((part) => visit(part, around));
    if (inner.length > 0 || node.code.length > LONGEST_SIGN || (language.grammar.blocks.includes(node.type) && !around))
      return inner;
    const code = spelled(node);
    const sign = rules.signs.find(
      (one) => one.code.test(code) && (one.beside?.test(spelled(around ?? root.node)) ?? true),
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

/** How far below its name a method that does nothing else may have its result. */
const SHORT_METHOD = 6;

/** Whether an added line may be the fixed result of a method of equality. */
export function touchesEquality({ lines, added, rules }: ChangedFile): boolean {
  const names = Object.keys(rules.equality).map((name) => name.replace("?", "\\?"));
  const declares = new RegExp(`(^\\s*|[\\w){,] +)(${names.join("|")})\\s*([(:=]|\\w+$)`);
  const isFixed = (number: number) => /\b(true|false|0)\b/i.test(lines[number - 1]?.text ?? "");
  return [...added].some(
    (number) =>
      isFixed(number) &&
      lines.slice(Math.max(0, number - SHORT_METHOD), number).some(({ text }) => declares.test(text)),
  );
}

/** Finds methods of equality that have only one answer. */
export function findBlindEquality(file: ChangedFile, { root, rules }: Code): SourceFinding[] {
  const methods = [...within(root)].flatMap((term) => {
    const [key, value] = term.parts;
    if (term.kind === "pair" && key && value?.kind === "function") return { name: key.name, method: value };
    return term.kind === "function" ? { name: term.name, method: term } : [];
  });
  return methods.flatMap(({ name, method }) => {
    const equal = Object.hasOwn(rules.equality, name) && rules.equality[name];
    if (!equal || !isNew(file, method.node)) return [];
    const body = method.parts.at(-1);
    const last = body?.kind === "block" ? body.parts.at(-1) : body;
    const returns = [...within(method, ({ kind }) => kind !== "function")].filter(({ kind }) => kind === "return");
    const results = [...returns.map(({ parts }) => parts[0]), ...(last?.kind === "return" ? [] : [last])];
    const holds = (result: Term | undefined): boolean =>
      constantOf(result, rules) === equal || (equal === "true" && result?.name === "||" && result.parts.some(holds));
    return results.every(holds)
      ? { message: `${name} finds any two values equal, so no comparison can fail`, spans: [method.node] }
      : [];
  });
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
