import { type Collections, keyedRows, pairRows, plainRows } from "../interface/collections.ts";
import { child, stringNode } from "../interface/syntax.ts";

export const collections: Collections = {
  rowsOf(node, around) {
    if (node.type === "dictionary") return keyedRows(node);
    if (/^(list|tuple|set)$/.test(node.type))
      return /[dD]ict\(□/.test(around) ? pairRows(plainRows(node)) : plainRows(node);
    const hasKeywords = node.children.some(({ type }) => type === "keyword_argument");
    if (node.type !== "argument_list" || !hasKeywords || !/\b(dict|OrderedDict)□/.test(around)) return undefined;
    return node.children.map((argument) => {
      const name = argument.type === "keyword_argument" ? child(argument, "name") : undefined;
      return { node: argument, key: name && stringNode(name, name.text), isSpread: !name };
    });
  },
  views:
    /\b(sorted|reversed|enumerate|list|tuple|dict|(collections\.)?OrderedDict)(\(□\)|□)|□\.(items|keys|values)\(\)|\b(self|cls)\.□/,
  loops: /^(async )?for ?[\w ()[\]*]+ in ?□./,
  feeds: /\bparametrize\((""|[([].*?[)\]]) ?□[ )]|\.expand\(□\)|^(params|argvalues)=□$/,
};
