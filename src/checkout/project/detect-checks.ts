import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { decodeLoosely } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { ProjectFolder } from "../../ecosystems/interface/detector.ts";
import { readBytes, unlessDiskFails } from "../../system/files/files.ts";

const CHECK_NAMES = ["tests", "lint", "types"] as const;

export interface FoundCheck {
  name: string;
  run: string;
}

/** The project's test, lint and type-check commands. Where several ecosystems offer one, the first in the registry wins. */
export async function detectChecks(root: string): Promise<FoundCheck[]> {
  const exists = (name: string) => existsSync(join(root, name));
  const folder: ProjectFolder = {
    has: (...names) => names.some(exists),
    read: (...names) =>
      names
        .filter(exists)
        .map((name) => decodeLoosely(readBytes(join(root, name), LIMITS.inputFileBytes)))
        .join("\n"),
    list: (name) => unlessDiskFails(() => readdirSync(join(root, name))) ?? [],
  };
  const detectors = await Promise.all(ECOSYSTEMS.flatMap(({ loadDetector }) => loadDetector?.() ?? []));
  const offers = detectors.map(({ detect }) => detect(folder));
  return CHECK_NAMES.flatMap((name) => {
    const run = offers.map((commands) => commands[name]).find(Boolean);
    return run ? [{ name, run }] : [];
  });
}
