import type { Language } from "../../../ecosystems/interface/language.ts";
import type { Role, SourceRules } from "../../../ecosystems/interface/source/source.ts";
import { branch, child, type Syntax } from "../../../ecosystems/interface/syntax.ts";
import type { Term } from "./terms.ts";

const CONSTANTS = /^(true|false|null|nil|none|nullptr|undefined)$/i;
const OWN_OBJECT = /^(\$?this|self|Self|cls|static)$/;
const SPELLINGS: Record<string, string> = { "===": "==", is: "==", "!==": "!=", and: "&&", or: "||", not: "!" };

const isToken = ({ type, text, children }: Syntax) =>
  children.length === 0 && type === text && !CONSTANTS.test(text) && !/^(string|identifier|self|this)$/.test(type);
const isOperator = (node: Syntax) => isToken(node) || /^operators?$/.test(node.field ?? "");
const operandsOf = ({ children }: Syntax) => children.filter((part) => !isOperator(part));
const firstOf = (node: Syntax, ...fields: string[]) => fields.map((field) => child(node, field)).find(Boolean);
const lastName = (code: string) => /[\w?!]+$/.exec(code.replace(/(::)?<.*>$/, ""))?.[0] ?? "";

const term = (kind: Term["kind"], node: Syntax, parts: Term[] = [], name = ""): Term => ({ kind, name, parts, node });

function numberIn(code: string): string {
  const [, sign = "", whole, fraction] =
    /^(-?)(?:(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+(?![\d.e]))|([\d.]+(?:e[+-]?\d+)?))/i.exec(code.replace(/[_']/g, "")) ??
    [];
  return whole ? sign + BigInt(whole) : fraction ? sign + Number(fraction) : code;
}

/** Drops the prefix that `Syntax` keeps, and reads the escapes that stand for layout or for a plain character. */
const textIn = (text: string) =>
  text
    .replace(/^(b|r|br|rb):/, "")
    .replace(/\\x([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\\[nrt]/g, "\n");

/** C wraps a name in what it says about its type. */
function declared(node: Syntax): Syntax {
  const inner = child(node, "declarator") ?? (node.type.endsWith("_declarator") && node.children.at(-1));
  return inner ? declared(inner) : node;
}

/** Turns the syntax trees of one language into terms. */
export class TermReader {
  readonly #roles = new Map<string, Role | "function">();
  readonly #alternatives: string[];

  constructor({ grammar, functions }: Language, { nodes }: SourceRules) {
    for (const type of grammar.blocks) this.#roles.set(type, "block");
    for (const type of functions) this.#roles.set(type, "function");
    // A type that has another role too lists alternatives only at the head of an arm.
    for (const [role, types] of Object.entries(nodes))
      for (const type of role === "alternatives" ? [] : types.split(" ")) this.#roles.set(type, role as Role);
    this.#alternatives = nodes.alternatives?.split(" ") ?? [];
  }

  read = (node: Syntax): Term => {
    if (node.type === "string") return term("literal", node, [], textIn(node.text));
    if (node.code.length < 10 && CONSTANTS.test(node.code))
      return term("literal", node, [], /^(true|false)$/i.test(node.code) ? node.code.toLowerCase() : "null");
    const role = this.#roles.get(node.type);
    const operands = operandsOf(node);
    const parts = () => operands.map(this.read);
    switch (role) {
      case "number":
        return term("literal", node, [], numberIn(node.code));
      case "word":
        return term("literal", node, [], node.code.replace(/^:|^'|'$/g, ""));
      case "name":
        return term("name", node, [], node.code.replace(/^\$/, ""));
      case "wrapper":
      case "pair": {
        const last = operands.at(-1);
        if (role === "pair" && operands.length > 1) return term("pair", node, parts());
        const declaresSeveral = operands.filter(({ type }) => this.#roles.get(type) === "assignment").length > 1;
        return last && !declaresSeveral ? this.read(last) : term("other", node, parts());
      }
      case "call":
      case "member":
        return this.#call(node, operands, role);
      case "command":
        return term("call", node, parts(), node.children[0]?.code ?? "");
      case "operation":
        return this.#operation(node, parts());
      case "if":
        return this.#if(node, operands);
      case "switch":
        return this.#switch(node, operands);
      case "assignment":
        return this.#assignment(node, operands);
      case "function":
        return this.#function(node, operands);
      case "list":
      case "index":
      case "block":
      case "loop":
      case "return":
        return term(role, node, parts());
      default:
        return term("other", node, parts());
    }
  };

  #call(node: Syntax, operands: Syntax[], role: Role): Term {
    const list =
      role === "call" ? operands.find(({ field, type }) => field === "arguments" || type === "arguments") : undefined;
    const block = child(node, "block");
    const head = operands.filter((part) => part !== list && part !== block && part.field !== "type_arguments");
    const isBare = list?.type === "string" || list?.type.endsWith("_expression");
    const values = [!list ? [] : isBare ? list : operandsOf(list), block ?? []].flat().map(this.read);
    const [first, last] = [head[0], head.at(-1)];
    if (!first || !last) return term("other", node, values);
    if (first === last) {
      const callee = this.read(first);
      const isMember = this.#roles.get(first.type) === "member";
      if (callee.kind === "call" && !isMember) return { ...term("call", node, values), owner: callee };
      return { ...term("call", node, values, callee.name || lastName(first.code)), owner: callee.owner };
    }
    if (!OWN_OBJECT.test(first.code))
      return { ...term("call", node, values, lastName(last.code)), owner: this.read(first) };
    return term(role === "member" ? "name" : "call", node, values, lastName(last.code));
  }

  #operation(node: Syntax, parts: Term[]): Term {
    const operators = node.children.filter(isOperator).map(({ code }) => SPELLINGS[code] ?? code);
    const [first] = parts;
    if (first && parts.length === 1 && /^[&*+]?$/.test(operators.join(""))) return first;
    if (first?.kind === "literal" && parts.length === 1 && operators[0] === "-")
      return term("literal", node, [], `-${first.name}`);
    if (operators.length === 0) return term("list", node, parts);
    return term("operation", node, parts, [...new Set(operators)].join(" "));
  }

  #if(node: Syntax, operands: Syntax[]): Term {
    const test = child(node, "condition") ?? operands[1];
    const setUp = child(node, "initializer");
    const [then, ...rest] = operands.filter((part) => part !== test && part !== setUp).map(this.read);
    if (!test) return term("other", node, operands.map(this.read));
    const isNegated = node.children.some(({ type }) => type === "unless");
    const condition = isNegated ? term("operation", test, [this.read(test)], "!") : this.read(test);
    const whole = term("if", node, [condition, then ?? term("block", node), term("block", node, rest)]);
    return setUp ? term("block", node, [this.read(setUp), whole]) : whole;
  }

  /** Each arm becomes an `if` of its own. Labels that fall through join the next arm. */
  #switch(node: Syntax, operands: Syntax[]): Term {
    const isArm = ({ type }: Syntax) => this.#roles.get(type) === "arm";
    const head = firstOf(node, "subject", "value", "condition");
    const heads = operands.filter(({ field }) => head && field === head.field).map(this.read);
    const subject = heads.length > 1 ? term("list", node, heads) : heads[0];
    const arms = operands
      .filter(({ field }) => !head || field !== head.field)
      .flatMap((part) => (part.children.some(isArm) && !isArm(part) ? operandsOf(part) : [part]));
    const parts = [...heads];
    let tests: Term[] = [];
    for (const arm of arms) {
      if (!isArm(arm) || /^(default|(case )?_)(?!\w)/.test(arm.code)) {
        parts.push(term("block", arm, (isArm(arm) ? operandsOf(arm) : [arm]).map(this.read)));
        tests = [];
        continue;
      }
      const items = operandsOf(arm);
      const labels = items.filter(
        ({ type }, index) => index === 0 || (type === items[0]?.type && /pattern|label/.test(type)),
      );
      const values =
        labels.length > 1 && subject?.kind === "list"
          ? [term("list", arm, labels.map(this.read))]
          : labels.flatMap((label) => this.#labels(label));
      const isChain = !subject || subject.kind === "literal";
      tests.push(...values.map((value) => (isChain ? value : term("operation", value.node, [subject, value], "=="))));
      const body = items.slice(labels.length).map(this.read);
      if (body.length === 0) continue;
      parts.push(term("if", arm, [term("operation", arm, tests, "||"), term("block", arm, body)], "case"));
      tests = [];
    }
    return term("block", node, parts, "switch");
  }

  #labels(label: Syntax): Term[] {
    const items = operandsOf(label).filter(({ field }) => field !== "condition");
    const isList = ({ type }: Syntax) => this.#alternatives.includes(type);
    return isList(label) || (items.length === 1 && items.some(isList))
      ? items.flatMap((item) => this.#labels(item))
      : [this.read(label)];
  }

  #assignment(node: Syntax, operands: Syntax[]): Term {
    const target = firstOf(node, "left", "name", "declarator", "pattern") ?? operands[0];
    const last = operands.at(-1);
    if (!target) return term("other", node);
    const operator = node.children.findLast(isOperator)?.code ?? "=";
    const value = last && last !== target && last.field !== "type" ? [this.read(last)] : [];
    if (value[0] && this.#roles.get(target.type) === "fields") return this.#fields(node, target, value[0]);
    const left = this.read(declared(target));
    if (value[0]?.kind === "function") value[0].name ||= left.name;
    return term("assignment", node, [left, ...value], /^:?=?$/.test(operator) ? "=" : operator);
  }

  /** Reads `{ a: b } = c` as `b = c.a`. */
  #fields(node: Syntax, pattern: Syntax, owner: Term): Term {
    const assignments = operandsOf(pattern).map((field) => {
      const read = this.read(field);
      const [key = read, target = key] = read.kind === "name" ? [] : read.parts;
      const member = branch(field, [owner.node], `${owner.node.code}.${key.name}`);
      const local = read.kind === "pair" ? target : key;
      return term("assignment", field, [local, { ...term("call", member, [], key.name), owner }], "=");
    });
    return term("other", node, assignments);
  }

  #function(node: Syntax, operands: Syntax[]): Term {
    let head = node;
    while (!child(head, "parameters") && child(head, "declarator")) head = child(head, "declarator") as Syntax;
    const list = child(head, "parameters") ?? operands.find(({ type }) => type.endsWith("parameters"));
    const title = (head === node ? child(node, "name") : child(head, "declarator"))?.code ?? "";
    const parameters = (list ? operandsOf(list) : []).flatMap((one) => {
      const names = one.children.filter(({ field }) => /^(name|pattern|declarator)$/.test(field ?? ""));
      return (names.length > 0 ? names : [one]).map((name) => lastName(declared(name).code));
    });
    const body = child(node, "body");
    // Annotations may hold the cases of a test.
    const others = operands.filter((part) => part !== body && part.field === null && part !== list);
    return {
      ...term("function", node, [...others, ...(body ? [body] : [])].map(this.read), title.replace(/.*::/, "")),
      parameters: parameters.filter((name) => !OWN_OBJECT.test(name)),
    };
  }
}
