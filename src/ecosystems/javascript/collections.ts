import { type Collections, pairRows, plainRows, type Row } from "../interface/collections.ts";
import { child, type Syntax, stringNode } from "../interface/syntax.ts";

function propertyOf(node: Syntax): Row {
  const name = node.type === "shorthand_property_identifier" ? node : (child(node, "key") ?? child(node, "name"));
  if (!name) return { node, isSpread: true };
  if (name.type === "computed_property_name") return { node, key: name.children[0] };
  return { node, key: name.type.endsWith("identifier") ? stringNode(name, name.text) : name };
}

export const collections: Collections = {
  rowsOf(node, around) {
    if (node.type === "object") return node.children.map(propertyOf);
    if (node.type !== "array") return undefined;
    return /\b(Map|fromEntries)\(□/.test(around) ? pairRows(plainRows(node)) : plainRows(node);
  },
  views:
    /\b(Object\.(entries|keys|values|freeze|fromEntries)|Array\.from|new (Map|Set))\(□\)|□\.(entries|keys|values|sort|toSorted)\(\)|\[\.\.\.□\]/,
  loops: /^for ?(await)?\(.* (of|in) ?□\).|^□\.(forEach|map)\(/,
  feeds: /\.(each|for)\(□\)$/,
  coercesKeys: true,
};
