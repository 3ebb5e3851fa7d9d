// Reads JSON as terms, since source may keep its tables there.

import { type Node, parseTree } from "jsonc-parser";
import { languageOf } from "../../../ecosystems/index.ts";
import { stringNode } from "../../../ecosystems/interface/syntax.ts";
import type { ChangedFile } from "./changed-source.ts";
import type { Code } from "./code.ts";
import type { Term } from "./terms.ts";

/** Deeper nesting could exhaust the parser's stack. */
const TOO_DEEP = /([[{][^[\]{}]*){200}/;

export async function readData({ text, rules }: ChangedFile, readBy: string): Promise<Code | undefined> {
  const [language, tree] = [await languageOf(readBy), TOO_DEEP.test(text) ? undefined : parseTree(text)];
  let [position, line] = [0, 1];
  const lineAt = (offset: number) => {
    for (; position < offset; position++) if (text[position] === "\n") line++;
    return line;
  };
  const read = ({ type, offset, length, value, children }: Node): Term => {
    const firstLine = lineAt(offset);
    const parts = children?.map(read) ?? [];
    const node = stringNode({ type, field: null, firstLine, lastLine: lineAt(offset + length) }, "");
    if (!children) return { kind: "literal", name: String(value), parts, node };
    return { kind: type === "property" ? "pair" : "list", name: "", parts, node };
  };
  return language && tree && { language, rules, root: read(tree), functions: [] };
}
