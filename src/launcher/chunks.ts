import { openSync, readSync } from "node:fs";
import type { CodeCache } from "./code-cache.ts";

/** Where each chunk lies in the one file that holds them all. */
export type ChunkIndex = Record<string, [offset: number, length: number, line: number]>;

/** The build wraps each chunk in a function that takes what a CommonJS module is given. */
type Chunk = (exports: object, require: (id: string) => unknown, filename: string) => void;

/**
 * Returns the function that loads a chunk by its name. The file stays open, so a server that outlives an upgrade goes on
 * loading the chunks of its own version.
 */
export function chunkLoader(
  file: string,
  index: ChunkIndex,
  compile: CodeCache["compile"],
): <Exports>(name: string) => Exports {
  const fd = openSync(file, "r");
  const loaded = new Map<string, object>();
  const requireInChunk = Object.assign(
    (id: string) => (id.startsWith("./") ? load(id.slice(2)) : require(id)),
    require,
  );

  function load<Exports>(name: string): Exports {
    const known = loaded.get(name);
    if (known) return known as Exports;
    const [offset, length, lineOffset] = index[name] as ChunkIndex[string];
    const bytes = Buffer.allocUnsafe(length);
    readSync(fd, bytes, 0, length, offset);
    const exports = {};
    loaded.set(name, exports);
    const chunk: Chunk = compile(name, bytes.toString("latin1"), { filename: file, lineOffset }).runInThisContext();
    chunk(exports, requireInChunk, file);
    return exports as Exports;
  }
  return load;
}
