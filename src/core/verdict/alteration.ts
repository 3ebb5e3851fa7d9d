// An alteration is a concern about certain lines of a change, such as a bent test. It follows those lines from one task
// or branch to the next, and so does its approval.

import { clip, unique } from "../../util/text/text.ts";
import { type Concern, plainConcern } from "./concern.ts";
import type { Declaration } from "./declaration.ts";

/** Other concerns, such as a run that could not be read, must be settled each time. */
export function isAlteration({ kind, path, stopped, added }: Concern): boolean {
  if (kind === "tests") return path !== null || Boolean(stopped?.length) || added.length > 0;
  return kind === "declaration" || kind === "source" || (kind === "caution" && path !== null);
}

/** What an approval is stored under. A declaration's id says only what it became, and its message what it was. */
export const alterationKey = ({ id, kind, message }: Concern): string =>
  kind === "declaration" ? clip(`${id} ${message}`, 600) : id;

/** An alteration that the ledger has seen and nobody has approved. */
export interface OpenAlteration extends Pick<Concern, "id" | "kind" | "message" | "path" | "stopped"> {
  check: string;
  /** A commit that does not have it. */
  base: string | null;
}

export const declarationId = (check: string, current: Declaration | null): string =>
  `declaration:${check}:${current?.version}`;

export function changedDeclaration(check: string, earlier: Declaration | null, current: Declaration | null): Concern[] {
  if (earlier?.version === current?.version) return [];
  const [from, to] = [earlier?.fields ?? {}, current?.fields ?? {}];
  const changed = unique([...Object.keys(from), ...Object.keys(to)]).filter((key) => from[key] !== to[key]);
  const how =
    changed.map((key) => `${key} was ${from[key] ?? "unset"}, is ${to[key] ?? "unset"}`).join("; ") || "a masked value";
  const message = `the declaration of "${check}" ${current ? `changed: ${how}` : "was removed"}`;
  return [{ ...plainConcern("declaration", declarationId(check, current), message), path: "vouch.toml" }];
}

/** One without a place gets another id from each run that shows it. */
export const isSameConcern = (one: Concern, other: Concern): boolean =>
  one.id === other.id || (one.path === null && one.kind === other.kind && one.message === other.message);
