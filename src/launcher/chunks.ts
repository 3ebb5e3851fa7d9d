import { openSync } from "node:fs";
import type { CodeCache } from "./code-cache.ts";
import { readSpan, type Span } from "./read-span.ts";

/**
 * The file that holds all chunks ends with their index, as `|name:offset,length,line|…|`. The launcher has no code cache,
 * so an index within it would be compiled for every command.
 */
function placeOf(name: string, index: string) {
  const key = `|${name}:`;
  const start = index.indexOf(key) + key.length;
  return index.slice(start, index.indexOf("|", start)).split(",").map(Number) as [number, number, number];
}

/** The build wraps each chunk in a function that takes what a CommonJS module is given. */
type Chunk = (exports: object, require: (id: string) => unknown, filename: string) => void;

/**
 * Returns the function that loads a chunk by its name. The file stays open, so a server that outlives an upgrade goes on
 * loading the chunks of its own version.
 */
export function chunkLoader(
  file: string,
  indexAt: Span,
  compile: CodeCache["compile"],
): <Exports>(name: string) => Exports {
  const fd = openSync(file, "r");
  const textAt = (span: Span) => readSpan(fd, span).toString("latin1");
  const index = textAt(indexAt);
  const loaded = new Map<string, object>();
  const requireInChunk = Object.assign(
    (id: string) => (id.startsWith("./") ? load(id.slice(2)) : require(id)),
    require,
  );

  function load<Exports>(name: string): Exports {
    const known = loaded.get(name);
    if (known) return known as Exports;
    const [offset, length, lineOffset] = placeOf(name, index);
    // V8 keeps this as a hash table, where it would otherwise make a new hidden class for each export.
    const exports = Object.create(null);
    loaded.set(name, exports);
    const chunk: Chunk = compile(name, textAt([offset, length]), { filename: file, lineOffset }).runInThisContext();
    chunk(exports, requireInChunk, file);
    return exports as Exports;
  }
  return load;
}
