import { VouchError } from "../../../core/errors/errors.ts";
import { NOT_TEXT } from "../../../core/input/decode.ts";
import { faultOf } from "../../../core/input/json-limits.ts";
import { type Loss, lossesIn } from "../../../core/input/parse-json.ts";
import { formatRef, parseRef, tryRef } from "../../../core/input/refs.ts";
import type { BindingStatus } from "../../../core/work/work-summary.ts";
import { sha256 } from "../../../util/hash/hash.ts";
import type { Json, JsonObject } from "../../../util/json/json.ts";
import { overlaps, pointerLabel, valueAt } from "../../../util/json/pointer.ts";
import { unique } from "../../../util/text/text.ts";
import type { Context } from "../../context/context.ts";
import { notFound } from "../../entries/entries.ts";
import { requireFiles, resolveSource } from "../../sources/sources.ts";
import type { Binding, Picks } from "./document.ts";

/** A source that the caller can read as text. */
export interface Readable {
  ref: string;
  status: "current" | "disputed" | "superseded";
  version: string;
  text: string;
}

export interface Evidence {
  /** Undefined for a source that is missing, retired, not text, or not for the caller to read. */
  (ref: string): Readable | undefined;
  /** The sources that the caller can read, but not as text. */
  notText?: ReadonlySet<string>;
}

/** Resolves each of these sources once, by the caller's access as it is now. */
export async function gather(context: Context, refs: readonly string[], asOf?: number): Promise<Evidence> {
  const parsed = unique(refs).map((given) => [given, tryRef(given)] as const);
  requireFiles(
    context,
    parsed.flatMap(([, ref]) => ref ?? []),
  );
  const found = new Map<string, Readable>();
  const notText = new Set<string>();
  for (const [given, ref] of parsed) {
    const source = ref && (await resolveSource(context, ref, { asOf }));
    if (!source || source.status === "unavailable" || source.status === "retired") continue;
    if (source.text === null) {
      notText.add(given).add(source.ref);
      continue;
    }
    const readable = { ref: source.ref, status: source.status, version: source.version, text: source.text };
    found.set(given, readable).set(source.ref, readable);
  }
  return Object.assign((ref: string) => found.get(ref), { notText });
}

/** A file's version is the hash of its bytes, but git may give each clone other line ends. */
export const isAtVersion = ({ version, text }: { version: string; text: string | null }, cited: string): boolean =>
  version === cited || (text !== null && [text, text.replaceAll("\n", "\r\n")].some((form) => sha256(form) === cited));

export function statusOfBinding({ ref, version }: Binding, evidence: Evidence): BindingStatus {
  const source = evidence(ref);
  return !source ? "unavailable" : isAtVersion(source, version) ? source.status : "changed";
}

/** What a receipt records of the sources that a check read. */
export function sourceInputs(refs: readonly string[], evidence: Evidence): Record<string, string> {
  const versionOf = (source: Readable | undefined) =>
    source ? `${source.ref} ${source.status} ${source.version}` : "unavailable";
  return Object.fromEntries(refs.map((ref) => [`source ${ref}`, versionOf(evidence(ref))]));
}

export function requireReadable(evidence: Evidence, ref: string): Readable {
  const source = evidence(ref);
  if (source) return source;
  if (!evidence.notText?.has(ref)) throw notFound(parseRef(ref));
  throw new VouchError("not_found", `${ref} is ${NOT_TEXT}.`, "Only text can be a source. Save it as UTF-8.");
}

export function requireCurrent(evidence: Evidence, ref: string): Readable {
  const source = requireReadable(evidence, ref);
  if (source.status === "current") return source;
  throw new VouchError(
    "conflict",
    `${source.ref} is ${source.status}, and this needs a current source.`,
    `See what holds now: vouch show ${source.ref}`,
  );
}

export const bindingOf = ({ ref, version }: Readable): Binding => ({ ref, version });

/** A reference in its usual spelling, for one that may not resolve. */
export function canonicalRef(ref: string, evidence: Evidence): string {
  const parsed = tryRef(ref);
  return evidence(ref)?.ref ?? (parsed ? formatRef(parsed) : ref);
}

const parsedSources = new WeakMap<Readable, { value: Json; losses: Loss[] }>();

/** A source that is not JSON is one string. */
function structureOf(source: Readable): { value: Json; losses: Loss[] } {
  let structure = parsedSources.get(source);
  try {
    structure ??= { value: JSON.parse(source.text), losses: lossesIn(source.text) };
  } catch {
    structure = { value: source.text, losses: [] };
  }
  parsedSources.set(source, structure);
  return structure;
}

/** A part of a source. One that is missing, or that could not be copied exactly, is refused. */
export function select(source: Readable, pointer: string): Json {
  const { value, losses } = structureOf(source);
  const selected = valueAt(value, pointer);
  if (selected === undefined) {
    const hint =
      value === source.text
        ? 'It is not JSON, so the only selection is "", its whole text.'
        : `See its parts with: vouch show ${source.ref}`;
    throw new VouchError("invalid_input", `${source.ref} has nothing at ${pointerLabel(pointer)}.`, hint);
  }
  const complaint = losses.find((loss) => overlaps(loss.pointer, pointer))?.complaint ?? faultOf(selected);
  if (complaint)
    throw new VouchError("invalid_input", `${source.ref} ${complaint}.`, "Select another part, or correct the source.");
  return selected;
}

export function picked(source: Readable, pick: Picks): JsonObject {
  return Object.fromEntries(Object.entries(pick).map(([name, pointer]) => [name, select(source, pointer)]));
}
