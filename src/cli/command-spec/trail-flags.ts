import type { Trail, TrailRef } from "../../core/task/trail.ts";
import type { ReadFlag } from "./command-spec.ts";

/** Any word before `=` is taken for a verb, so that a misspelt verb is refused and not kept as part of a target. */
function readRef(text: string): TrailRef {
  const [, verb = "relates_to", state, link_or_id = text] = /^([^\s:=/?#.]+)(?::([\w-]+))?=(.+)$/s.exec(text) ?? [];
  return { verb, link_or_id, state };
}

const part = (help: string, read: (value: string) => Trail): ReadFlag => ({ field: "trail", help, read });

/** Every command that writes takes these flags. Each gives a part of the one field `trail`. */
export const TRAIL_FLAGS: Record<string, ReadFlag | "trail"> = {
  "--what TEXT": part("The action, in one line", (what) => ({ what })),
  "--why TEXT": part("The reason, and who asked", (why) => ({ why })),
  "--ref REF": part("A PR, commit or path, as TARGET, VERB=TARGET or VERB:STATE=TARGET", (ref) => ({
    refs: [readRef(ref)],
  })),
  "--checked TEXT": part("What you checked yourself", (text) => ({ proof: { checked: [text] } })),
  "--not-checked TEXT": part("What you did not check", (text) => ({ proof: { not_checked: [text] } })),
  "--remaining TEXT": part("What remains to be done", (text) => ({ remaining: [text] })),
  "--revises REPORT": part("An earlier report of yours that this one corrects", (revises) => ({ revises })),
  "--trail JSON": "trail",
};

const isTable = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Merges two values of one field: lists are joined, and objects merged by key. Any other conflict calls `clash`. */
export function mergeValues(old: unknown, added: unknown, clash: () => never): unknown {
  if (old === undefined || old === added) return added;
  if (Array.isArray(old) && Array.isArray(added)) return [...old, ...added];
  if (!isTable(old) || !isTable(added)) return clash();
  const known = new Map(Object.entries(old));
  return Object.fromEntries([
    ...known,
    ...Object.entries(added).map(([key, value]) => [key, mergeValues(known.get(key), value, clash)]),
  ]);
}
