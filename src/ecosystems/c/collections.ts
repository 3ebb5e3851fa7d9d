import { type Collections, pairRows, plainRows, type Row } from "../interface/collections.ts";
import type { Syntax } from "../interface/syntax.ts";

/** A designator, as in `[2] = …` or `.name = …`, is the key. */
function designatedRow(node: Syntax): Row {
  const designator = node.type === "initializer_pair" ? node.children[0] : undefined;
  return { node, key: designator?.type === "subscript_designator" ? designator.children[0] : designator };
}

export const collections: Collections = {
  rowsOf(node, around) {
    if (node.type === "argument_list") return /\bValues□/.test(around) ? plainRows(node) : undefined;
    if (node.type !== "initializer_list") return undefined;
    const isMap = /(^|[ :=(])(unordered_)?map<[^;(){}]*> ?\w*=?□/.test(around);
    return isMap ? pairRows(plainRows(node)) : node.children.map(designatedRow);
  },
  views: /\b(unordered_map|map|vector|array)<[^;(){}=]*>□/,
  loops: /^for\([^;]*:□\)./,
  feeds: /^(::)?(testing::)?(Values□|ValuesIn\(□\))$/,
};
