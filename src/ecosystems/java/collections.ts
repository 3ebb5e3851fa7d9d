import { type Collections, pairRows, plainRows, type Row } from "../interface/collections.ts";
import { branch, type Syntax } from "../interface/syntax.ts";

/** `Map.of` takes keys and values in turn. */
const alternatingRows = (list: Syntax): Row[] =>
  list.children.flatMap((key, index) =>
    index % 2 === 0 ? { node: branch(list, list.children.slice(index, index + 2)), key } : [],
  );

export const collections: Collections = {
  rowsOf(node, around) {
    if (/^(array_initializer|case_table)$/.test(node.type)) return plainRows(node);
    if (node.type !== "argument_list") return undefined;
    if (/Map\.(<.*>)?of□/.test(around)) return alternatingRows(node);
    if (/Map\.(<.*>)?ofEntries□/.test(around)) return pairRows(plainRows(node));
    return /((List|Set|Stream)\.(<.*>)?of|\basList)□/.test(around) ? plainRows(node) : undefined;
  },
  views:
    /\b(\w+\.)*(\w*(Map|List|Set|Stream)\.(<.*>)?of(Entries)?|asList)□|\bnew \w*(Map|List|Set)(<.*>)?\(□\)|□\.(entrySet|keySet|values|stream)\(\)|\bthis\.□/,
  loops: /^for\([^;()]*:□\).|^□\.(forEach|map)\(/,
};
