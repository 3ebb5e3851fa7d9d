import { JSONParser } from "@streamparser/json";
import { messageOf, VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { syntaxHint } from "../../core/input/syntax-hints.ts";
import { clip } from "../../util/text/text.ts";
import { type KeyPath, leafFinder } from "./json-leaves.ts";
import { type TextFile, tooLarge } from "./text-file.ts";

export interface JsonItem {
  value: unknown;
  /** The keys that lead to its list. */
  path: string[];
  /** Its place in a list, or its name in an object. A whole document has none. */
  key: number | string | undefined;
}

interface Reading {
  /** Is told the position of every value, selected or not. */
  onLeaf?: ((steps: KeyPath) => void) | undefined;
  /** Whether several documents may follow each other. */
  isPaged?: boolean;
}

/**
 * Streams the values that `paths` select, such as `$.tasks.*`, without holding the document in memory.
 */
export function* jsonItems(file: TextFile, paths: string[], { onLeaf, isPaged }: Reading = {}): Generator<JsonItem> {
  const parser = new JSONParser({
    paths,
    keepStack: false,
    stringBufferSize: 64 * 1024,
    ...(isPaged && { separator: "" }),
  });
  const items: JsonItem[] = [];
  parser.onValue = ({ value, key, stack }) => {
    items.push({ value, path: stack.slice(1).map((up) => String(up.key)), key });
  };
  if (onLeaf) parser.onToken = leafFinder(onLeaf);
  const parsing = (piece: string | undefined) => {
    try {
      if (piece === undefined) parser.end();
      else parser.write(piece);
    } catch (cause) {
      const complaint = messageOf(cause)
        .replace(/chunk position .*position "(\d+)"\)/, "byte $1")
        .replace(/ in state.*|\.$/, "");
      const message = `${file.name} is not JSON: ${clip(complaint, 200)}.`;
      // Only the first piece gets a syntax hint, since a later one may begin inside a string.
      const hint = (piece === file.head && syntaxHint(piece, "json")) || "Mend it, or export it again.";
      throw new VouchError("invalid_input", message, hint, { cause });
    }
  };
  let pending = 0;
  for (const piece of file.pieces()) {
    parsing(piece);
    pending = items.length > 0 ? 0 : pending + piece.length;
    if (pending > LIMITS.importRecordBytes) throw tooLarge(`A record of ${file.name}`, LIMITS.importRecordBytes);
    yield* items.splice(0);
  }
  if (!parser.isEnded) parsing(undefined);
}
