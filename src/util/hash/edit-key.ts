import { sha256 } from "./hash.ts";

/**
 * Names an edit by the lines that it adds and removes on balance, so that the name is the same wherever in a file it
 * is made, and whichever way it was diffed. Null where those are none.
 */
export function editKey(removed: readonly string[], added: readonly string[]): string | null {
  const balance = new Map<string, number>();
  for (const [lines, by] of [
    [removed, -1],
    [added, 1],
  ] as const)
    for (const line of lines) {
      const text = line.trimEnd();
      if (text !== "") balance.set(text, (balance.get(text) ?? 0) + by);
    }
  const changed = [...balance].flatMap(([text, count]) => (count === 0 ? [] : `${count} ${text}`));
  return changed.length > 0 ? sha256(changed.sort().join("\n")) : null;
}
