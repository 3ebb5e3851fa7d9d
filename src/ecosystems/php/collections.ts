import type { Collections, Row } from "../interface/collections.ts";
import type { Syntax } from "../interface/syntax.ts";

const elementOf = (node: Syntax): Row => ({
  node,
  key: node.children[1]?.type === "=>" ? node.children[0] : undefined,
  isSpread: node.code.startsWith("..."),
});

export const collections: Collections = {
  rowsOf: ({ type, children }) => (/^(array|case_table)$/.test(type) ? children.map(elementOf) : undefined),
  views: /\barray_(keys|values)\(□\)|(\b(self|static)::|\$this->)□/,
  loops: /^foreach\(□ ?as\b.*\)./,
  coercesKeys: true,
};
