import { type Collections, pairRows, plainRows, type Row } from "../interface/collections.ts";
import { branch, type Syntax } from "../interface/syntax.ts";

const MAKES_MAP = /Map(::<.*>)?::from(_iter)?\((vec!)?□|:[\w:]*Map<[^=]*=(vec!)?□|□[^{]*\bcollect::<[\w:]*Map\b/;

const joined = (tokens: Syntax[], place: Syntax) =>
  tokens.length === 1 ? (tokens[0] as Syntax) : branch({ ...place, type: "tokens" }, tokens);

/** A macro's rows are only tokens between commas. In a macro that makes a map, `=>` follows the key. */
function macroRows(tree: Syntax): Row[] {
  const rows: Syntax[][] = [[]];
  for (const token of tree.children) {
    rows.at(-1)?.push(token);
    if (token.endsItem) rows.push([]);
  }
  return rows
    .filter((tokens) => tokens.length > 0)
    .map((tokens) => {
      const arrow = tokens.findIndex(({ code }) => code === "=>");
      return { node: joined(tokens, tree), key: arrow > 0 ? joined(tokens.slice(0, arrow), tree) : undefined };
    });
}

export const collections: Collections = {
  rowsOf(node, around) {
    const rows =
      node.type === "token_tree" ? macroRows(node) : node.type === "array_expression" ? plainRows(node) : undefined;
    return rows && MAKES_MAP.test(around) ? pairRows(rows) : rows;
  },
  views:
    /&□|\b(vec|\w*map)!□|\b(\w+::)*\w*(Map|Set|Vec)(::<.*>)?::from(_iter)?\(□\)|□\.((into_)?(iter|keys|values)|enumerate|cloned|copied|into|collect(::<.*?>)?)\(\)/,
  loops: /^for.*? in ?□\{|^□\.for_each\(/,
};
