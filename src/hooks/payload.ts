import { readBytes } from "../checkout/files.ts";
import { decodeText } from "../core/decode.ts";
import { VouchError } from "../core/errors.ts";
import { LIMITS } from "../core/limits.ts";

export type Fields = Readonly<Record<string, unknown>>;

export const DOCTOR_HINT = "See whether the hooks work with: vouch doctor";

const malformed = (why: string) => new VouchError("invalid_input", `The hook's payload ${why}.`, DOCTOR_HINT);

export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export const durationOf = (value: unknown): number | undefined =>
  typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : undefined;

export function requiredText(fields: Fields, key: string): string {
  const value = fields[key];
  if (typeof value === "string") return value;
  throw malformed(`has no text under "${key}"`);
}

export function readPayload(): Fields {
  const bytes = readBytes(0, LIMITS.hookPayloadBytes);
  try {
    return fieldsOf(JSON.parse(decodeText(bytes)));
  } catch {
    throw malformed("is not JSON");
  }
}
