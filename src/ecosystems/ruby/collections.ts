import { type Collections, keyedRows, pairRows, plainRows } from "../interface/collections.ts";

export const collections: Collections = {
  rowsOf(node, around) {
    if (node.type === "hash") return keyedRows(node);
    if (!/^((string|symbol)_)?array$/.test(node.type)) return undefined;
    return /□\.to_h\b|\bHash\[□/.test(around) ? pairRows(plainRows(node)) : plainRows(node);
  },
  views: /□\.(freeze|keys|values|sort|to_a|to_h)\b|\bHash\[□\]/,
  loops: /^□\.each\w*[ {|]|^for .* in ?□./,
};
