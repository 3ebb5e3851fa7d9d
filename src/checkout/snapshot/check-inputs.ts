import { readlinkSync } from "node:fs";
import { posix } from "node:path";
import { pathWithin, unlessDiskFails } from "../../system/files/files.ts";
import type { Check } from "../project/project.ts";
import type { Repository } from "../repository/repository.ts";
import { type BytePath, diskPath, globsMatcher, utf8Bytes, withImpliedAll } from "./byte-paths.ts";
import { isLink, pathOf, type Snapshot, snapshotOf } from "./snapshot.ts";

/** Links that lead in a circle end here. */
const MAX_HOPS = 8;

/** The part of a snapshot that a check reads: its `inputs`, and whatever the links among them lead to. */
export function narrowToInputs(
  { snapshot, repository: { root } }: { snapshot: Snapshot; repository: Pick<Repository, "root"> },
  { inputs }: Pick<Check, "inputs">,
): Snapshot {
  if (inputs.length === 0) return snapshot;
  const isInput = globsMatcher(withImpliedAll(inputs));
  const read = new Set(snapshot.entries.filter((entry) => isInput(pathOf(entry))));
  const links = new Map(snapshot.entries.filter(isLink).map((entry) => [pathOf(entry), entry]));

  /** Resolves a path one name at a time, since it may lead through other links, which are then read too. */
  function follow(link: BytePath, hops = 0): BytePath | undefined {
    const target = unlessDiskFails(() => readlinkSync(diskPath(root, link), "latin1"));
    if (target === undefined || hops > MAX_HOPS) return undefined;
    const way = posix.isAbsolute(target) ? pathWithin(utf8Bytes(root), target) : target;
    let path: BytePath | undefined = posix.isAbsolute(target) ? "." : posix.dirname(link);
    for (const name of way?.split("/") ?? []) {
      path = path && posix.join(path, name);
      const entry = path && links.get(path);
      if (path && entry) {
        read.add(entry);
        path = follow(path, hops + 1);
      }
    }
    return way === undefined ? undefined : path;
  }

  // Iterating over a set also visits the members that are added meanwhile.
  for (const entry of read) {
    const target = isLink(entry) ? follow(pathOf(entry)) : undefined;
    const isBehind = (path: BytePath) => target === "." || path === target || path.startsWith(`${target}/`);
    if (target !== undefined) for (const other of snapshot.entries) if (isBehind(pathOf(other))) read.add(other);
  }
  return snapshotOf(snapshot.entries.filter((entry) => read.has(entry)));
}
