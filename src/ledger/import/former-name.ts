import { FORMAT_NAMES, IMPORT_FORMATS, type ImportFormat } from "../../core/import/import-formats.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { clip } from "../../util/text/text.ts";

/** Names a user of the old tracker as "ann (GitHub)", so that a file cannot attribute words to this ledger's Ann. */
export function formerName(source: ImportFormat, name: string): string {
  const suffix = ` (${FORMAT_NAMES[source]})`;
  return clip(name, LIMITS.nameLength - suffix.length) + suffix;
}

const SUFFIXES = IMPORT_FORMATS.map((source) => formerName(source, ""));

export function withoutTracker(name: string): string {
  const suffix = SUFFIXES.find((one) => name.endsWith(one));
  return suffix ? name.slice(0, -suffix.length) : name;
}
