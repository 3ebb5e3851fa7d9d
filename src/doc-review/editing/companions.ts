import type { Notice } from "../../core/errors/notices.ts";
import { FileCache } from "../documents/file-cache.ts";
import type { Layout } from "../documents/layout.ts";
import { packetFile } from "../packets/packets.ts";
import { savePacket } from "../packets/save-packet.ts";
import { Results } from "../results/results.ts";

/** The results and packets that are published with a text, each by its path from the root. */
export type Companions = Record<string, string>;

/** Writes those that no person's decision or later review stands in the way of. */
export function writeCompanions(layout: Layout, companions: Companions): { written: string[]; notices: Notice[] } {
  const [results, notices] = [new Results(new FileCache(layout)), [] as Notice[]];
  const written = Object.entries(companions).flatMap(([path, text]) => {
    if (!path.startsWith(packetFile(layout, ""))) return results.saveIfNewer(path, text) ? path : [];
    const saved = savePacket(layout, path, text);
    notices.push(...saved.notices);
    return saved.isWritten ? path : [];
  });
  return { written, notices };
}
