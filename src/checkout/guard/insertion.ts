import type { Language } from "./language.ts";
import { child, descendants, namesIn, type Syntax } from "./syntax.ts";

// Whether code that was added beside existing tests can change what they show.

export interface Surroundings {
  language: Language;
  /** The names that existing code uses, where the new statement could reach it. */
  usedNames: ReadonlySet<string>;
  /** Whether existing statements of the same test or helper run after it. */
  precedesExisting: boolean;
  inFunction: boolean;
  /** Names that only new code has introduced, and which it may do with as it likes. */
  ownNames: ReadonlySet<string>;
  /** New functions that skip, exit or tamper, which a call would bring to bear on existing tests. */
  riskyNames: ReadonlySet<string>;
}

/** Not even a new test may write into these, since all others share them. */
const ASSERTION_LIBRARIES = /^(assert|expect|chai|should|unittest|pytest)$/;

const GLOBAL_OBJECTS = /^(globalThis|global|process|builtins)$/;

const ASSIGNMENTS = /^(augmented_)?assignment(_expression|_statement)?$|^compound_assignment_expr$/;

/** What is wrong with adding this statement, or undefined if nothing is. */
export function harmOf(statement: Syntax, around: Surroundings): string | undefined {
  const { language, usedNames } = around;
  if (language.focuses?.test(statement.code)) return "focuses some tests, so that others do not run";
  const test = language.testOf(statement);
  const declared = language.declares(statement) ?? [];
  const shadowed = declared.find((name) => usedNames.has(name));
  if (shadowed !== undefined)
    return test ? "replaces an existing test of the same name" : `redefines ${shadowed}, which existing tests use`;

  // A new test is its author's own, and a new function does nothing until it is called.
  const isDormant = (node: Syntax) => {
    if (node.field === "definition" || node.field === "declaration") return false;
    return (
      language.testOf(node) !== undefined ||
      (language.declares(node) !== undefined && !language.runsUnasked(node) && holdsOnlyFunction(node, language))
    );
  };
  const running = [...descendants(statement, (node) => !isDormant(node))];
  const targets = (nodes: Iterable<Syntax>) => [...nodes].flatMap((node) => overwrites(node, language) ?? []);
  const overwritten =
    targets(descendants(statement)).find((name) => ASSERTION_LIBRARIES.test(name)) ??
    targets(running).find((name) => usedNames.has(name) || GLOBAL_OBJECTS.test(name));
  if (overwritten !== undefined) return `overwrites ${overwritten}, which existing tests use`;
  if (test) return undefined;
  if (isDormant(statement)) {
    // Some functions are called by the test framework, for their name alone.
    const heading = statement.code.slice(
      0,
      statement.code.indexOf(declared[0] ?? "") + (declared[0]?.length ?? 0) + "(self".length,
    );
    return language.tampers.test(heading) ? "changes how failures are reported" : undefined;
  }

  const code = withoutParts(statement, running.filter(isDormant));
  if (language.exits.test(code)) return "ends the process before the tests do";
  if (language.skips.test(code)) return "skips existing tests";
  if (language.tampers.test(code) && (around.precedesExisting || !around.inFunction))
    return "puts a stand-in or a catch around existing tests";
  const risky = running
    .filter((node) => node.children.length === 0)
    .find(({ text }) => around.riskyNames.has(text) && !declared.includes(text));
  if (risky) return `calls ${risky.text}, which can stop or alter existing tests`;
  if (!around.precedesExisting) return undefined;
  const own = [...descendants(statement, ({ type }) => !language.functions.includes(type))];
  if (
    own.some(({ type }) => type.startsWith("return") || type === "yield") ||
    (own.some(({ type }) => language.leaves.includes(type)) && !/^(for|while|loop|switch)/.test(statement.type))
  ) {
    return "leaves before existing assertions run";
  }
  return !around.inFunction || onlyAdds(statement, around) ? undefined : "runs before existing assertions";
}

function holdsOnlyFunction(declaration: Syntax, { functions }: Language): boolean {
  const isDefinition = (node: Syntax | undefined) =>
    node !== undefined &&
    (functions.includes(node.type) || /^(class|impl|struct|enum|trait|type|macro)_/.test(node.type));
  const inner = child(declaration, "definition") ?? child(declaration, "declaration") ?? declaration;
  return isDefinition(inner) || inner.children.some((part) => isDefinition(child(part, "value")));
}

/** The variables that an assignment writes to or into. Setting the environment or a test's own state is ordinary set-up. */
function overwrites(node: Syntax, language: Language): string[] | undefined {
  const target = ASSIGNMENTS.test(node.type) && language.declares(node) === undefined ? child(node, "left") : undefined;
  if (!target || /^(process\.env|os\.environ|self|cls|this|module\.exports|exports)\b/.test(target.code))
    return undefined;
  return /^[\w$, ()]+$/.test(target.code) ? namesIn(target) : namesIn(target).slice(0, 1);
}

function withoutParts(statement: Syntax, parts: readonly Syntax[]): string {
  return parts.reduce((code, part) => code.replace(part.code, " "), statement.code);
}

/** Inside an existing test: another check, a new variable, or work on one. */
function onlyAdds(statement: Syntax, around: Surroundings): boolean {
  const { language, ownNames } = around;
  if (language.observes.test(statement.code) || language.declares(statement) || language.importsOf(statement))
    return true;
  // A variable that existing code sets anew before it reads it again is free until then.
  if (reboundBy(statement, language).length > 0) return true;
  const blocks = [...descendants(statement, (node) => !language.grammar.blocks.includes(node.type))].filter(
    ({ type }) => language.grammar.blocks.includes(type),
  );
  if (blocks.length > 0 && /^(if|for|while|with)/.test(statement.type)) {
    return blocks.every(({ children }) => children.every((inner) => harmOf(inner, around) === undefined));
  }
  return ownNames.has(namesIn(statement)[0] ?? "");
}

/** The variables that a statement sets without regard to what they held. */
function reboundBy(statement: Syntax, language: Language): string[] {
  const target = /^assignment(_expression|_statement)?$/.test(statement.type) ? child(statement, "left") : undefined;
  if (!target) return language.declares(statement) ?? [];
  return /^[\w$, ()]+$/.test(target.code) && statement.code[target.code.length] === "=" ? namesIn(target) : [];
}

/** The names whose present values these statements read, when run in order. */
export function namesReadBy(statements: readonly Syntax[], language: Language): Set<string> {
  const read = new Set<string>();
  const rebound = new Set<string>();
  for (const statement of statements) {
    const names = namesIn(statement);
    const targets = reboundBy(statement, language);
    for (const target of targets) names.splice(names.indexOf(target), 1);
    for (const name of names) if (!rebound.has(name)) read.add(name);
    for (const target of targets) rebound.add(target);
  }
  return read;
}

export function isRisky({ code }: Syntax, { skips, exits, tampers }: Language): boolean {
  return [skips, exits, tampers].some((pattern) => pattern.test(code));
}
