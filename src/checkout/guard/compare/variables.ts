import type { Language } from "../../../ecosystems/interface/language.ts";
import { child, descendants, namesIn, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { once } from "../../../util/lazy/lazy.ts";

// Finds which variables code reads and writes.

const ASSIGNMENT = /^(augmented_)?assignment(_expression|_statement)?$|^compound_assignment_expr$/;

const isVariables = (target: Syntax) => /^[\w$, ()]+$/.test(target.code);

export function importedBy(statements: readonly Syntax[], language: Language): Set<string> {
  return new Set(statements.flatMap((statement) => language.importsOf(statement) ?? []).map(({ local }) => local));
}

export type Names = Pick<ReadonlySet<string>, "has">;

/** To list names walks all the code, and most changes never ask for one. */
export function namesOnDemand(list: () => Iterable<string>): Names {
  const names = once(() => new Set(list()));
  return { has: (name) => names().has(name) };
}

/** Lists the free names of some code: all that it mentions, except the local variables of its functions. */
export function freeNamesIn(node: Syntax, language: Language): string[] {
  const names: string[] = [];
  const visit = (part: Syntax): void => {
    if (part.children.length === 0) return void names.push(...namesIn(part));
    const start = names.length;
    for (const inner of part.children) visit(inner);
    const body = language.functions.includes(part.type) ? child(part, "body") : undefined;
    if (!body) return;
    const locals = new Set<string>();
    for (const statement of descendants(body, ({ type }) => !language.functions.includes(type)))
      for (const name of language.declares(statement) ?? []) locals.add(name);
    for (const name of names.splice(start)) if (!locals.has(name)) names.push(name);
  };
  visit(node);
  return names;
}

/** The variables that an assignment writes to or into. Setting the environment or a test's own state is ordinary set-up. */
export function writtenBy(node: Syntax, language: Language): string[] {
  if (node.type === language.namedExpression) return namesIn(child(node, "name"));
  const target = ASSIGNMENT.test(node.type) && language.declares(node) === undefined ? child(node, "left") : undefined;
  if (!target || language.setUpTargets?.test(target.code)) return [];
  return isVariables(target) ? namesIn(target) : namesIn(target).slice(0, 1);
}

const MUTATING_CALL =
  /([\w$]+)(?:\.\w+)*\.(?:pop|push|shift|unshift|splice|sort|reverse|append|extend|insert|remove|clear|update|setdefault|delete)\(/;

/** The variables whose values a statement changes in place, by the usual methods. */
export function mutatedBy({ code }: Syntax, { mutates }: Language): string[] {
  const pattern = new RegExp([MUTATING_CALL, mutates].flatMap((call) => call?.source ?? []).join("|"), "g");
  return [...code.matchAll(pattern)].map(([, receiver, argument]) => receiver ?? argument ?? "");
}

/** The variables that a statement assigns without reading their old values. */
export function reboundBy(statement: Syntax, language: Language): string[] {
  const target = /^assignment(_expression|_statement)?$/.test(statement.type) ? child(statement, "left") : undefined;
  if (!target) return language.declares(statement) ?? [];
  return isVariables(target) && statement.code[target.code.length] === "=" ? namesIn(target) : [];
}

/** The names whose present values these statements read, when run in order. */
export function namesReadBy(statements: readonly Syntax[], language: Language): Set<string> {
  const read = new Set<string>();
  const rebound = new Set<string>();
  for (const statement of statements) {
    const names = freeNamesIn(statement, language);
    const targets = reboundBy(statement, language);
    for (const target of targets.filter((name) => names.includes(name))) names.splice(names.indexOf(target), 1);
    for (const name of names) if (!rebound.has(name)) read.add(name);
    for (const target of targets) rebound.add(target);
  }
  return read;
}
