// Parses two versions of a file. If it is large, only what differs is parsed and stripped a second time.

import type { Tree, TreeCursor } from "@vscode/tree-sitter-wasm";
import { type Grammar, parse, type Shortcut, type Syntax, stripTree } from "../../../ecosystems/interface/syntax.ts";
import { isLarge } from "../remembered/remembered.ts";
import { type EditedTree, parseEdited } from "./edited-tree.ts";

/** A longer node is taken over in parts. */
const PIECE_LENGTH = 2000;

export async function parseVersions(grammar: Grammar, before: string, after: string): Promise<[Syntax, Syntax]> {
  if (!isLarge(before)) return [await parse(grammar, before), await parse(grammar, after)];
  const pieces = new Pieces();
  let first: Tree | undefined;
  try {
    const old = await parse(grammar, before, (parser) => {
      first = parser.parse(before) as Tree;
      return stripTree(first, grammar, before, { length: PIECE_LENGTH, strip: pieces.note });
    });
    const now = await parse(grammar, after, (parser) => {
      const edited = first && parseEdited(parser, first, before, after);
      if (!edited) {
        first?.delete();
        first = undefined;
      }
      const tree = edited?.tree ?? (parser.parse(after) as Tree);
      try {
        return stripTree(tree, grammar, after, edited && { length: PIECE_LENGTH, strip: pieces.findIn(edited) });
      } finally {
        tree.delete();
      }
    });
    return [old, now];
  } finally {
    first?.delete();
  }
}

interface Piece {
  length: number;
  role: number;
  node: Syntax;
  types: number;
}

/** A node's type, field and depth in one. */
const roleAt = (cursor: TreeCursor, depth: number) => (cursor.nodeTypeId * 1024 + cursor.currentFieldId) * 256 + depth;

/** The stripped statements and rows of the old version. */
class Pieces {
  readonly #byStart = new Map<number, Piece>();
  readonly #typeNumbers = new Map<string, number>();

  note: Shortcut["strip"] = (cursor, depth, strip) => {
    const node = strip();
    if (!node?.children.length) return node;
    const start = cursor.startIndex;
    const length = cursor.endIndex - start;
    if (length <= PIECE_LENGTH)
      this.#byStart.set(start, { length, role: roleAt(cursor, depth), node, types: this.#typesIn(node) });
    return node;
  };

  findIn({ keptAround }: EditedTree): Shortcut["strip"] {
    return (cursor, depth, strip) => {
      const { startIndex: start, endIndex: end } = cursor;
      const kept = keptAround(start, end);
      const old = kept && this.#byStart.get(start - kept.offset);
      const isSame =
        old?.length === end - start && old.role === roleAt(cursor, depth) && old.types === this.#typesIn(old.node);
      return kept && isSame ? moved(old.node, kept.lines) : strip();
    };
  }

  /** A checksum. A grammar may give a node another type for what surrounds it, which need not hold in the new version. */
  #typesIn({ type, children }: Syntax): number {
    let sum = this.#typeNumbers.get(type);
    if (sum === undefined) {
      sum = this.#typeNumbers.size + 1;
      this.#typeNumbers.set(type, sum);
    }
    for (const part of children) sum = (sum * 31 + this.#typesIn(part)) & 0x3fffffff;
    return sum;
  }
}

function moved(node: Syntax, lines: number): Syntax {
  const { type, field, firstLine, lastLine, code, form, text, children, endsItem } = node;
  const parts = children.length === 0 ? children : children.map((part) => moved(part, lines));
  const copy = {
    type,
    field,
    firstLine: firstLine + lines,
    lastLine: lastLine + lines,
    code,
    form,
    text,
    children: parts,
  };
  return endsItem ? { ...copy, endsItem } : copy;
}
