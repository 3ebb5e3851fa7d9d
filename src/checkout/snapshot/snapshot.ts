// A snapshot lists the files of a checkout with their hashes, so that any change to them can be detected.

import { VouchError } from "../../core/errors/errors.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Changes } from "../../core/input/measured-fields.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { quoted } from "../../util/text/text.ts";
import type { Check } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import { type BytePath, displayPath, globMatcher, withImpliedAll } from "./byte-paths.ts";

export const FILE_MODES = { plain: "100644", executable: "100755", link: "120000" } as const;

/** One file, as "MODE ID PATH". The id is git's blob id for its bytes, or for a link's target. */
export type SnapshotEntry = string;

export const modeOf = (entry: SnapshotEntry): string => entry.slice(0, 6);
export const idOf = (entry: SnapshotEntry): string => entry.slice(7, 47);
export const pathOf = (entry: SnapshotEntry): BytePath => entry.slice(48);
export const isLink = (entry: SnapshotEntry): boolean => entry.startsWith(FILE_MODES.link);

export const byPath = (a: SnapshotEntry, b: SnapshotEntry): number => (pathOf(a) < pathOf(b) ? -1 : 1);

/** docs/proof.md specifies these bytes, so that others can compute the same version. */
export function manifestOf(entries: readonly SnapshotEntry[]): Buffer {
  return Buffer.from([...entries, ""].join("\0"), "latin1");
}

export function entriesOf(manifest: Buffer): SnapshotEntry[] {
  const entries = manifest.toString("latin1").split("\0");
  entries.pop();
  return entries;
}

/** The content of a checkout. */
export interface Snapshot {
  /** Sorted by path. */
  entries: readonly SnapshotEntry[];
  manifest: Buffer;
  version: string;
}

export function snapshotOf(entries: readonly SnapshotEntry[]): Snapshot {
  const manifest = manifestOf(entries);
  return { entries, manifest, version: sha256(manifest) };
}

/** Most callers want only the version, so the manifest is split when its entries are first read. */
export function snapshotIn(manifest: Buffer): Snapshot {
  let entries: SnapshotEntry[] | undefined;
  return {
    get entries() {
      entries ??= entriesOf(manifest);
      return entries;
    },
    manifest,
    version: sha256(manifest),
  };
}

/** Refuses a pattern that matches no file. A typo would otherwise keep a pass fresh for ever. */
export function requireInputsMatch(snapshot: Snapshot, { name, inputs }: Pick<Check, "name" | "inputs">): void {
  if (inputs.length === 0) return;
  for (const glob of withImpliedAll(inputs).filter((glob) => !glob.startsWith("!"))) {
    const matches = globMatcher(glob);
    if (snapshot.entries.some((entry) => matches(pathOf(entry)))) continue;
    const message = `${PROJECT_FILE}: the pattern ${quoted(glob)} in checks.${name}.inputs matches no file.`;
    throw new VouchError(
      "invalid_config",
      message,
      "Correct or remove it. Patterns start at the top of the repository.",
    );
  }
}

const BLOCK_BYTES = 4096;

/** Trims the entries that two manifests share at the start and at the end, which is usually nearly all of them. */
function differingParts(a: Buffer, b: Buffer): [Buffer, Buffer] {
  const shorter = Math.min(a.length, b.length);
  const same = (inA: number, inB: number) => a.compare(b, inB, inB + BLOCK_BYTES, inA, inA + BLOCK_BYTES) === 0;
  let head = 0;
  while (head + BLOCK_BYTES <= shorter && same(head, head)) head += BLOCK_BYTES;
  head = a.subarray(0, head).lastIndexOf(0) + 1;
  let tail = 0;
  while (head + tail + BLOCK_BYTES <= shorter && same(a.length - tail - BLOCK_BYTES, b.length - tail - BLOCK_BYTES))
    tail += BLOCK_BYTES;
  if (tail > 0) tail = a.length - a.indexOf(0, a.length - tail) - 1;
  return [a.subarray(head, a.length - tail), b.subarray(head, b.length - tail)];
}

/** The files that were added, removed or changed between two manifests. */
export function changesBetween(before: Buffer, after: Buffer): Changes {
  const [old = [], current = []] = differingParts(before, after).map(entriesOf);
  const paths: BytePath[] = [];
  for (let i = 0, j = 0; i < old.length || j < current.length; ) {
    const was = old[i];
    const is = current[j];
    const order =
      was === undefined ? 1 : is === undefined ? -1 : was === is || pathOf(was) === pathOf(is) ? 0 : byPath(was, is);
    if (was !== is) paths.push(pathOf((order < 0 ? was : is) ?? ""));
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return changesOf(paths);
}

export const changesOf = (paths: readonly BytePath[]): Changes => ({
  paths: paths.slice(0, LIMITS.changedFilesNamed).map(displayPath),
  total: paths.length,
});
