// Tells a table of test cases, which may gain rows, from a collection of options or an expected value, which may not.

import type { Language } from "../../../ecosystems/interface/language.ts";
import { child, descendants, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import { onlyGainsRows } from "./new-rows.ts";

/** A node, preceded by those that hold it from its statement down. */
type Chain = readonly Syntax[];

/** Uses of a variable that do not depend on which other rows it has: a look-up, its size, the tests' names, a new value. */
const HARMLESS_USE = /^□(\[|\.(get|at|fetch|size|length|len|count)\b|:?=(?!=))|^(len|count)\(□\)$|^ids=□$/;

/** No loop or view needs more code than this to be recognised, and a table's neighbours may be very long. */
const REACH = 2000;

export class CaseTables {
  readonly #language: Language;
  readonly #statements: readonly Syntax[];
  /** Variables that the old code loops over, wholly or in part. */
  readonly #loopedNames: Set<string>;

  /** `statements` are those of the old file. */
  constructor(language: Language, statements: readonly Syntax[]) {
    this.#language = language;
    this.#statements = statements;
    const loops = statements.flatMap(({ code }) => [...code.matchAll(language.iterates)]);
    this.#loopedNames = new Set(loops.flatMap((match) => match.slice(1)).filter(Boolean));
  }

  /** Whether the last node of `chain` is a table of cases, and `now` has just more of them. */
  onlyGainsCases(chain: Chain, now: Syntax, siblings: readonly Syntax[]): boolean {
    const language = this.#language;
    const rowsAt = (place: Chain, node = place.at(-1) as Syntax) =>
      language.collections.rowsOf(node, surroundingsOf(place).at(-1)?.code ?? "□");
    const [before, after] = [rowsAt(chain), rowsAt(chain, now)];
    if (!before || !after || !onlyGainsRows(before, after, language)) return false;
    // A collection within another is part of a row.
    if (chain.slice(0, -1).some((_, index) => rowsAt(chain.slice(0, index + 1)))) return false;
    const [statement, table] = [chain[0] as Syntax, chain.at(-1) as Syntax];
    const start = statement.code.slice(0, statement.code.indexOf(table.code));
    if (language.observes.test(start)) return false;

    const isKeyed = after.some(({ key }) => key);
    if (this.#isMarked(chain, isKeyed) || this.#givesCases(chain, isKeyed)) return true;
    const declared = language.declares(statement) ?? [];
    if (!isKeyed && declared.some((name) => this.#loopedNames.has(name))) return true;

    const name = declared.findLast((name) => start.includes(name));
    const isWholeValue = /[=\w]□($|[ }]|\)$)/.test(this.#around(chain).at(-1)?.code ?? "");
    if (name === undefined || !isWholeValue) return false;
    const uses = siblings.filter((other) => other !== statement).flatMap((other) => this.#usesOf(name, [other]));
    const others = uses.filter((use) => !this.#givesCases(use, isKeyed));
    // A dictionary that is also passed on whole is options or an expected value.
    const isHarmless = (use: Chain) => this.#around(use).some(({ code }) => HARMLESS_USE.test(code));
    return others.length < uses.length && (!isKeyed || others.every(isHarmless));
  }

  /** Whether its place alone makes a collection a table. Options are dictionaries, so any list in a loop's head counts. */
  #isMarked(chain: Chain, isKeyed: boolean): boolean {
    const { takesCases, loops } = this.#language;
    const [list, parents] = [chain.at(-1) as Syntax, chain.slice(0, -1)];
    if (isKeyed || list.type === "argument_list") return takesCases?.("", list) === true;
    return parents.some(
      (parent) => takesCases?.(child(parent, "function")?.code ?? "", list) || loops.includes(parent.type),
    );
  }

  /** Whether each row becomes a case here. A loop over a dictionary may also only apply options, so it must check something. */
  #givesCases(chain: Chain, isKeyed: boolean): boolean {
    const { loops, feeds } = this.#language.collections;
    return this.#around(chain).some(
      ({ node, code }) => feeds?.test(code) || (loops.test(code) && (!isKeyed || this.#checks(node, true))),
    );
  }

  /** Whether code declares a test or asserts, by itself or through a helper of the same file. */
  #checks(code: Syntax, mayCall: boolean): boolean {
    const { testOf, observes, idle, declares } = this.#language;
    const nodes = [...descendants(code)];
    const asserts = ({ code }: Syntax) => /[( ]/.test(code) && observes.test(code) && !idle.test(code);
    if (nodes.some((node) => testOf(node) || asserts(node))) return true;
    if (!mayCall) return false;
    const names = new Set(nodes.map(({ text }) => text));
    const isCalled = (node: Syntax) => !testOf(node) && declares(node)?.some((name) => name !== "" && names.has(name));
    return this.#statements.some((statement) =>
      [...descendants(statement)].some((node) => isCalled(node) && this.#checks(node, false)),
    );
  }

  #usesOf(name: string, chain: Chain): Chain[] {
    const node = chain.at(-1) as Syntax;
    // A property's name has a sigil in some places and not in others.
    if (/^(shorthand_property_)?identifier$/.test(node.type))
      return [name, `$${name}`].includes(node.text) ? [chain] : [];
    const parents = this.#language.grammar.blocks.includes(node.type) ? [] : chain;
    return node.children.flatMap((part) => this.#usesOf(name, [...parents, part]));
  }

  #around(chain: Chain): Surrounding[] {
    return surroundingsOf(chain).map(({ node, code }) => ({ node, code: this.#withoutViews(code) }));
  }

  #withoutViews(code: string): string {
    const plainer = code.replace(this.#language.collections.views, "□");
    return plainer === code ? code : this.#withoutViews(plainer);
  }
}

interface Surrounding {
  node: Syntax;
  code: string;
}

/** The nodes that hold the last of `chain`, from the nearest outwards, each with `□` for that node in its code. */
function surroundingsOf(chain: Chain): Surrounding[] {
  const found: Surrounding[] = [];
  let [start, end] = ["", ""];
  for (let depth = chain.length - 2; depth >= 0; depth--) {
    const [node, inner] = [chain[depth] as Syntax, chain[depth + 1] as Syntax];
    let from = 0;
    for (const { code } of node.children.slice(0, node.children.indexOf(inner))) {
      const at = node.code.indexOf(code, from);
      if (at >= 0) from = at + code.length;
    }
    const at = node.code.indexOf(inner.code, from);
    if (at < 0) break;
    start = (node.code.slice(0, at) + start).slice(-REACH);
    end = (end + node.code.slice(at + inner.code.length)).slice(0, REACH);
    found.push({ node, code: `${start}□${end}` });
  }
  return found;
}
