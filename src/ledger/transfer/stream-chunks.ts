import { VouchError } from "../../core/errors/errors.ts";
import type { ChunkSink } from "../../core/operation/operation.ts";

export function requireChunkSink<Part>(sink: ChunkSink<Part> | undefined): ChunkSink<Part> {
  if (sink) return sink;
  throw new VouchError("invalid_input", "An export does not fit in a reply.", "Make one with: vouch export");
}

/**
 * Returns whether the sink took every chunk. A failing sink does not fail the call, since that would roll back the
 * session's label, and an agent could then keep what it had read without one.
 */
export async function streamChunks<Part>(parts: AsyncIterable<Part>, sink: ChunkSink<Part>): Promise<boolean> {
  for await (const part of parts) {
    try {
      await sink(part);
    } catch {
      return false;
    }
  }
  return true;
}
