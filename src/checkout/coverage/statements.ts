// Finds the statements of a source file that do something when they run.

import type { Language } from "../../ecosystems/interface/language.ts";
import { descendants, parse, type Syntax } from "../../ecosystems/interface/syntax.ts";

export interface Statement {
  /** The lines on which it has the first code. Those of the blocks inside it belong to other statements. */
  lines: number[];
  /** Its own tokens, which stay the same when it is moved or laid out anew. */
  key: string;
  /** Statements with the same number run together, unless one of them throws. */
  stretch: number;
  /** Its first line, if another statement could be put at the start of that line, inside a function. */
  opening: number | undefined;
  /** The first lines of its function's body and of that function's loops. */
  entries: number[];
  /** Where its function's body begins, if the line also defines that function. */
  column?: number;
}

// The grammars agree on these words in their node types.
const DECLARATION =
  /^(abstract_|generator_)?(function|method|class|decorated|type|interface|enum|struct|trait|impl|package|mod|(internal_)?module|global|nonlocal|use)(_(declaration|definition|signature|item|clause|statement))?$/;
const MEMBERS = /^(abstract_)?class|^(enum|interface)/;
const CASE = /_case$|^switch_default$|^statement_list$/;
const LOOP = /^(for|while|do)(_in)?_statement$/;
const EXIT = /^(return|throw|raise|break|continue|goto|yield|assert)(_statement|_expression)?$/;
/** A line with nothing but these does nothing. */
const JOINING = /^(else|try|finally|do|default|[^\p{L}\p{N}"]*)$/u;

const FUNCTION_VALUE = /^(arrow_function|function_expression)$/;
const NAMING = /^(variable_declarator|assignment_expression|pair|(public_)?field_definition|export_statement)$/;
/** A line that begins by naming a function, up to where that function's own code can start. */
const NAMES_FUNCTION = /^\s*(\w+ )*[\w$.#]+\s*(:[^=(){}]+)?[:= ]\s*(async\s*)?(function\b|([(<].*?|[\w$]+\s*)=>)/;

function isDeclaration(node: Syntax, language: Language): boolean {
  // Such as a docstring, an ellipsis, or a name that is only given a type.
  if (/^(""|\.\.\.|export)$/.test(node.code) || (node.type === "assignment" && node.children.length === 1)) return true;
  if (DECLARATION.test(node.type) || language.importsOf(node) !== undefined) return true;
  const exported = node.children.find(({ field }) => field === "declaration" || field === "value");
  return (language.isExport?.(node) ?? false) && (!exported || DECLARATION.test(exported.type));
}

interface Scope {
  owner: Statement | undefined;
  entries: number[];
  isInFunction: boolean;
}

class StatementReader {
  readonly #statements: Statement[] = [];
  readonly #language: Language;
  readonly #text: readonly string[];
  readonly #owners = new Map<number, Statement>();
  /** For a statement with code on another's line, the first such line. */
  readonly #guests = new Map<Statement, number>();
  readonly #columns = new Map<number, number>();
  #lastLine = 0;
  #stretches = 0;

  constructor(language: Language, text: readonly string[]) {
    this.#language = language;
    this.#text = text;
  }

  read(node: Syntax, outer: Scope, parent?: Syntax): void {
    if (node.type.includes("comment")) return;
    if (node.children.length === 0) this.#readToken(node, outer.owner);
    const isFunction = this.#language.functions.includes(node.type);
    const scope = isFunction ? { ...outer, entries: [], isInFunction: true } : outer;
    const isList = this.#isList(node);
    let stretch = this.#stretches++;
    for (const part of node.children) {
      if (part.field === "body" && (isFunction || LOOP.test(node.type))) scope.entries.push(this.#entryOf(part));
      if (part.field === "body" && FUNCTION_VALUE.test(node.type) && NAMING.test(parent?.type ?? ""))
        this.#yieldLine(node);
      const isBody =
        /^(body|consequence)$/.test(part.field ?? "") && (isFunction || /^(if|for|while)_/.test(node.type));
      const isListed = isList && (part.field === null || part.field === "body") && !JOINING.test(part.code);
      if (this.#isList(part) || part.type.includes("comment") || part.type === "case" || !(isListed || isBody)) {
        this.read(part, scope, node);
      } else if (!this.#language.mainGuard?.test(part.code)) {
        const isMember = MEMBERS.test(node.type) || MEMBERS.test(isList ? (parent?.type ?? "") : "");
        const counts = !isMember && !isDeclaration(part, this.#language);
        const owner = counts ? this.#begin(part, scope, stretch, isListed) : undefined;
        this.read(part, { ...scope, owner }, node);
      }
      if (isList && this.#mayLeave(part)) stretch = this.#stretches++;
    }
  }

  /** A statement without a line of its own, as in `if (a) return b;`, counts with the line that it is on. */
  statements(): Statement[] {
    return this.#statements.flatMap((statement) => {
      const [own] = statement.lines;
      const line = own ?? this.#guests.get(statement) ?? 0;
      const host = this.#owners.get(line);
      if (!host) return [];
      const placed = own ? statement : { ...statement, lines: [line], stretch: host.stretch, opening: undefined };
      return { ...placed, column: this.#columns.get(line) };
    });
  }

  /** To define a function is not to run it, so the line of `const f = () => a` belongs to the body. */
  #yieldLine({ firstLine, lastLine }: Syntax): void {
    if (firstLine !== lastLine || this.#columns.has(firstLine)) return;
    const head = NAMES_FUNCTION.exec(this.#text[firstLine - 1]?.slice(0, 500) ?? "")?.[0];
    if (!head) return;
    const owner = this.#owners.get(firstLine);
    if (owner) owner.lines = owner.lines.filter((line) => line !== firstLine);
    this.#owners.delete(firstLine);
    this.#columns.set(firstLine, head.length);
  }

  #isList = ({ type }: Syntax) => this.#language.grammar.blocks.includes(type) || CASE.test(type);

  #entryOf(body: Syntax): number {
    const first =
      this.#isList(body) && body.children.find(({ type, code }) => !type.includes("comment") && code !== '""');
    return first ? this.#entryOf(first) : body.firstLine;
  }

  #mayLeave(statement: Syntax): boolean {
    const { functions, exits } = this.#language;
    for (const { type } of descendants(statement, (node) => !functions.includes(node.type)))
      if (EXIT.test(type)) return true;
    return exits.test(statement.code);
  }

  #begin({ firstLine, code }: Syntax, { entries, isInFunction }: Scope, stretch: number, isListed: boolean): Statement {
    const startsLine = this.#lastLine < firstLine && this.#text[firstLine - 1]?.trimStart()[0] === code[0];
    const opening = isListed && isInFunction && startsLine ? firstLine : undefined;
    const statement = { lines: [], key: "", stretch, opening, entries };
    this.#statements.push(statement);
    return statement;
  }

  #readToken({ code, form, firstLine, lastLine }: Syntax, owner: Statement | undefined): void {
    this.#lastLine = lastLine;
    if (!owner) return;
    owner.key += ` ${form}`;
    if (JOINING.test(code)) return;
    const host = this.#owners.get(firstLine);
    if (!host) {
      this.#owners.set(firstLine, owner);
      owner.lines.push(firstLine);
    } else if (host !== owner && !this.#guests.has(owner)) this.#guests.set(owner, firstLine);
  }
}

/** Without a grammar, each line that does not look like a comment or a bracket is taken for a statement. */
function linesAsStatements(lines: readonly string[]): Statement[] {
  return lines.flatMap((text, index) =>
    /^\s*(\/[/*]|[*#]|--|[^\p{L}\p{N}]*$)/u.test(text)
      ? []
      : { lines: [index + 1], key: text.replace(/\s/g, ""), stretch: index, opening: undefined, entries: [] },
  );
}

export async function statementsOf(text: string, language: Language | undefined): Promise<Statement[]> {
  const lines = text.split("\n");
  if (!language) return linesAsStatements(lines);
  const tree = await parse(language.grammar, text);
  const reader = new StatementReader(language, lines);
  reader.read(tree, { owner: undefined, entries: [], isInFunction: false });
  const isSound = ![...descendants(tree)].some(({ type }) => type === "ERROR");
  return reader.statements().map((statement) => (isSound ? statement : { ...statement, opening: undefined }));
}
