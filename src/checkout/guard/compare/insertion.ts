import type { Language } from "../../../ecosystems/interface/language.ts";
import { child, descendants, namesIn, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { mutatedBy, type Names, reboundBy, writtenBy } from "./variables.ts";

// Decides whether code that was added beside existing tests can change what they show.

export interface InsertionContext {
  language: Language;
  /** The names that existing code uses, within reach of the new statement. */
  usedNames: Names;
  importedNames: Names;
  /** Whether existing statements of the same test or helper run after it. */
  precedesExisting: boolean;
  inFunction: boolean;
  /** The names that only new code has introduced, which it may change freely. */
  ownNames: ReadonlySet<string>;
  /** New functions that skip, exit or tamper, so that calling one would affect existing tests. */
  riskyNames: ReadonlySet<string>;
}

/** Not even a new test may modify these, since all tests share them. */
const ASSERTION_LIBRARIES = /^(assert|expect|should)$/;

/** Says how a statement affects other tests even from a new file. Returns undefined if it does not. */
export function harmToAll(statement: Syntax, language: Language): string | undefined {
  if (language.focuses?.test(statement.code)) return "focuses some tests, so that others do not run";
  const patched = [...descendants(statement)]
    .flatMap((node) => writtenBy(node, language))
    .find((name) => ASSERTION_LIBRARIES.test(name) || language.assertionLibraries?.test(name));
  return patched && `overwrites ${patched}, which existing tests use`;
}

/** Says how a statement that is added among existing tests affects them. Returns undefined if it does not. */
export function harmOf(statement: Syntax, context: InsertionContext): string | undefined {
  const { language, usedNames } = context;
  const isTest = language.testOf(statement) !== undefined;
  const shadowed = language.declares(statement)?.find((name) => usedNames.has(name));
  if (shadowed !== undefined)
    return isTest ? "replaces an existing test of the same name" : `redefines ${shadowed}, which existing tests use`;
  const harm = harmToAll(statement, language);
  if (harm || isTest || language.mainGuard?.test(statement.code)) return harm;
  if (language.overrides?.test(statement.code)) return "changes how tests are chosen or failures reported";
  return isInert(statement, language)
    ? undefined
    : (harmOfRunning(statement, context) ?? harmOfOrder(statement, context));
}

/** A new test affects only itself, and a new function does nothing until it is called. */
function isInert(node: Syntax, language: Language): boolean {
  // The statement that holds this definition, with its decorators, has been judged already.
  if (node.field === "definition" || node.field === "declaration") return false;
  if (language.testOf(node)) return true;
  if (!language.declares(node) || language.runsImplicitly(node)) return false;
  const isDefinition = (part: Syntax | undefined) =>
    part !== undefined &&
    (language.functions.includes(part.type) || /^(class|impl|struct|enum|trait|type|macro)_/.test(part.type));
  const inner = child(node, "definition") ?? child(node, "declaration") ?? node;
  return isDefinition(inner) || inner.children.some((part) => isDefinition(child(part, "value")));
}

function harmOfRunning(statement: Syntax, context: InsertionContext): string | undefined {
  const { language, usedNames, importedNames, riskyNames, inFunction, precedesExisting } = context;
  const running = [...descendants(statement, (node) => !isInert(node, language))];
  const isShared = (name: string) =>
    usedNames.has(name) || language.globals?.test(name) || (!inFunction && importedNames.has(name));
  const written =
    running.flatMap((node) => writtenBy(node, language)).find(isShared) ??
    (inFunction ? mutatedBy(statement, language) : []).find((name) => usedNames.has(name));
  if (written !== undefined) return `overwrites ${written}, which existing tests use`;

  const code = running
    .filter((node) => isInert(node, language))
    .reduce((rest, part) => rest.replace(part.code, " "), statement.code);
  if (language.exits.test(code)) return "ends the process before the tests do";
  if (language.skips.test(code)) return "skips existing tests";
  if (language.tampers.test(code) && (precedesExisting || !inFunction))
    return "puts a stand-in or a catch around existing tests";
  const declared = language.declares(statement) ?? [];
  const risky = running.find(({ type, text }) => type !== "string" && riskyNames.has(text) && !declared.includes(text));
  return risky && `calls ${risky.text}, which can stop or alter existing tests`;
}

/** Says how a statement affects the existing code that runs after it. */
function harmOfOrder(statement: Syntax, context: InsertionContext): string | undefined {
  const { language, precedesExisting, inFunction } = context;
  if (!precedesExisting) return undefined;
  const types = [...descendants(statement, ({ type }) => !language.functions.includes(type))].map(({ type }) => type);
  // A new loop's own `break` and `continue` stay within it.
  const isLoop = /^(for|while|loop|switch)/.test(statement.type);
  if (types.some((type) => language.earlyExits.includes(type) && !(isLoop && /^(break|continue)/.test(type))))
    return "leaves before existing assertions run";
  return inFunction && !onlyAdds(statement, context) ? "runs before existing assertions" : undefined;
}

/** Whether a statement inside an existing test only adds an assertion, or declares or uses a variable of its own. */
function onlyAdds(statement: Syntax, context: InsertionContext): boolean {
  const { language, ownNames } = context;
  const isNew = language.declares(statement) !== undefined || reboundBy(statement, language).length > 0;
  if (isNew || language.observes.test(statement.code) || language.importsOf(statement)) return true;
  const isBlock = ({ type }: Syntax) => language.grammar.blocks.includes(type);
  const blocks = [...descendants(statement, (node) => !isBlock(node))].filter(isBlock);
  if (blocks.length === 0 || !/^(if|for|while|with)/.test(statement.type))
    return ownNames.has(namesIn(statement)[0] ?? "");
  return blocks.every(({ children }) => children.every((inner) => harmOf(inner, context) === undefined));
}

export function isRisky({ code }: Syntax, { skips, exits, tampers }: Language): boolean {
  return [skips, exits, tampers].some((pattern) => pattern.test(code));
}
