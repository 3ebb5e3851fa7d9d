// Finds methods of equality that no comparison can fail.

import { descendants } from "../../../ecosystems/interface/syntax.ts";
import { type ChangedFile, isNew, type SourceFinding } from "./changed-source.ts";
import type { Code } from "./code.ts";
import { type Term, within } from "./terms.ts";
import { constantOf } from "./values.ts";

/** How far below its name a method that does nothing else may have its result. */
const SHORT_METHOD = 6;

const FIXED_RESULT = /\b(true|false|0|isinstance|instanceof|type|typeof|is_\w+|kind_of|instance_of|class)\b|===/i;
const BUILT_IN_TYPE =
  /\b(int|float|str|bytes|bool|list|tuple|dict|set|object|Object|Number|Numeric|Integer|Long|Double|Float|String|Array|List|Map|Hash|typeof|is_(?!a\b)\w+)\b/;
const STORES_FIELD = /(\b(self|this)(\.|->)|@)\w+=(?!=)|^(@dataclass|(\w+ )*record )/;

/** Whether an added line may be the fixed result of a method of equality. */
export function touchesEquality({ lines, added, rules }: ChangedFile): boolean {
  const names = Object.keys(rules.equality).map((name) => name.replace("?", "\\?"));
  const declares = new RegExp(`(^\\s*|[\\w){,] +)(${names.join("|")})\\s*([(:=]|\\w+$)`);
  const isFixed = (number: number) => FIXED_RESULT.test(lines[number - 1]?.text ?? "");
  return [...added].some(
    (number) =>
      isFixed(number) &&
      lines.slice(Math.max(0, number - SHORT_METHOD), number).some(({ text }) => declares.test(text)),
  );
}

/** Finds methods of equality that have only one answer, or that look only at the type. */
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
    // The objects of a class that holds nothing, such as a marker, are rightly all equal.
    const holdsForType = (result: Term | undefined) => {
      const check = result?.node.code ?? "";
      return equal === "true" && rules.checksType?.test(check) && (BUILT_IN_TYPE.test(check) || hasState(method, root));
    };
    if (!results.every((result) => holds(result) || holdsForType(result))) return [];
    const message = results.every(holds)
      ? `${name} finds any two values equal, so no comparison can fail`
      : `${name} finds any two values equal if their type fits`;
    return { message, spans: [method.node] };
  });
}

/** Whether the class of a method has fields. */
function hasState({ node: method }: Term, root: Term): boolean {
  const around = [...descendants(root.node)].filter(
    ({ firstLine, lastLine }) => firstLine <= method.firstLine && lastLine >= method.lastLine,
  );
  const at = around.findLastIndex(({ type }) => /^(class|record)_(definition|declaration)$/.test(type));
  return (
    at >= 0 &&
    around
      .slice(around[at - 1]?.type === "decorated_definition" ? at - 1 : at, at + 1)
      .some(({ code }) => STORES_FIELD.test(code))
  );
}
