import { VouchError } from "../../core/errors/errors.ts";

// A payload comes from another program, so each field is checked as it is read.

export type PayloadFields = Readonly<Record<string, unknown>>;

export const malformed = (why: string) =>
  new VouchError("invalid_input", `The hook's payload ${why}.`, "See whether the hooks work with: vouch doctor");

export const fieldsOf = (value: unknown): PayloadFields =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as PayloadFields) : {};

export const optionalText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

export const durationOf = (value: unknown): number | undefined =>
  typeof value === "number" && value >= 0 && Number.isFinite(value) ? value : undefined;

export function requiredText(fields: PayloadFields, key: string): string {
  const value = fields[key];
  if (typeof value === "string") return value;
  throw malformed(`has no text under "${key}"`);
}

/** Reads fields that come as JSON in a text. Anything else has none. */
export function fieldsIn(text: unknown): PayloadFields {
  try {
    return fieldsOf(typeof text === "string" ? JSON.parse(text) : text);
  } catch {
    return {};
  }
}
