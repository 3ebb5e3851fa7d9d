// Parses a file into terms, and links each name to the value that it was given.

import { ecosystemOf, languageOf } from "../../../ecosystems/index.ts";
import type { Language } from "../../../ecosystems/interface/language.ts";
import type { SourceRules } from "../../../ecosystems/interface/source/source.ts";
import { parse, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { isTestPath } from "../../project/test-paths.ts";
import { parseVersions } from "../compare/parse-versions.ts";
import { TermReader } from "./term-reader.ts";
import { inside, type Term, within } from "./terms.ts";

export interface Code {
  language: Language;
  rules: SourceRules;
  root: Term;
  /** The functions that have names. */
  functions: Term[];
}

export const rulesOf = async (path: string): Promise<SourceRules | undefined> =>
  (await ecosystemOf(path)?.loadSourceRules?.())?.rules;

/** Has two versions of a file parsed together, which makes `readCode` quicker for the second. */
export async function parseTogether(path: string, before: string, after: string): Promise<void> {
  const [language, rules] = [await languageOf(path), await rulesOf(path)];
  if (language && rules) await parseVersions(language.grammar, prepared(before, rules), prepared(after, rules));
}

const prepared = (text: string, rules: SourceRules) => rules.prepare?.(text) ?? text;

/** Where a file holds both source and tests, `part` says which to read. */
export async function readCode(path: string, text: string, part: "source" | "tests"): Promise<Code | undefined> {
  const [language, rules] = [await languageOf(path), await rulesOf(path)];
  if (!language || !rules) return undefined;
  const tree = await parse(language.grammar, prepared(text, rules));
  const tests = isTestPath(path) ? undefined : language.testPartsOf?.(tree.children);
  const kept = !tests ? tree : part === "tests" ? { ...tree, children: tests } : without(tree, new Set(tests));
  const root = new TermReader(language, rules).read(kept);
  bindNames(root, () => undefined, part === "source" ? changingNames(root) : undefined);
  return {
    language,
    rules,
    root,
    functions: [...within(root)].filter(({ kind, name }) => kind === "function" && name),
  };
}

function without(node: Syntax, dropped: ReadonlySet<Syntax>): Syntax {
  return { ...node, children: node.children.flatMap((part) => (dropped.has(part) ? [] : without(part, dropped))) };
}

const isOutsideFunctions = ({ kind }: Term) => kind !== "function";

/** The name that an assignment writes to. Of several, it is the first, since the others tend to hold errors. */
function targetOf({ kind, parts: [target] }: Term): string | undefined {
  const first = target?.kind === "list" ? target.parts[0] : target;
  return kind === "assignment" && first?.kind === "name" ? first.name : undefined;
}

/** The names that are counted up or otherwise changed in place. */
export function changingNames(root: Term): Set<string> {
  return new Set([...within(root)].flatMap((term) => (term.name !== "=" && targetOf(term)) || []));
}

/** `changing` holds the names that have no one value. Without it, a name has the value that it was last given. */
function bindNames(scope: Term, outer: (name: string) => Term | undefined, changing?: ReadonlySet<string>): void {
  const known = new Map<string, Term | undefined>(scope.parameters?.map((name) => [name, undefined]));
  const boundTo = (name: string) => (known.has(name) ? known.get(name) : outer(name));
  const targets = [...within(scope, isOutsideFunctions)].flatMap((term) => (term.parts[1] && targetOf(term)) || []);
  const seen = new Set<string>();
  const repeated = new Set(targets.filter((name) => seen.has(name) || !seen.add(name)));
  const inner: Term[] = [];
  const visit = (term: Term): void => {
    if (term.kind === "function") return void inner.push(term);
    if (term.kind === "name") term.bound = boundTo(term.name);
    const [name, [target, value]] = [targetOf(term), term.parts];
    for (const part of name ? term.parts.slice(1) : inside(term)) visit(part);
    if (!name || !value) return;
    const isUnknown = term.name !== "=" || (changing && (changing.has(name) || repeated.has(name)));
    const first = target?.kind === "list" && value.kind === "list" ? value.parts[0] : value;
    known.set(name, isUnknown ? undefined : first);
  };
  for (const part of scope.parts) visit(part);
  for (const term of inner) bindNames(term, boundTo, changing);
}

/** The terms within one and within the values of its names. */
export function* feeding(root: Term, seen = new Set<Term>()): Generator<Term> {
  for (const term of within(root)) {
    yield term;
    if (term.bound && !seen.has(term.bound) && seen.size < MOST_STEPS) yield* feeding(term.bound, seen.add(term.bound));
  }
}

const MOST_STEPS = 50;

export const namesWithin = (root: Term): Set<string> =>
  new Set([...within(root)].flatMap(({ kind, name }) => (kind === "call" || kind === "name" ? name : [])));
