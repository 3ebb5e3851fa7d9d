import { loadAll, YAMLException } from "js-yaml";
import type { Validated } from "../core/validate.ts";

/** Undefined for a text with no document. Aliases are bounded, since a few nested ones can stand for gigabytes. */
export function parseYaml(source: string): Validated<unknown> {
  try {
    return { value: loadAll(source, { maxAliases: 20 })[0] };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return {
      problem: {
        message: `${error.reason}${error.mark ? ` in its line ${error.mark.line + 1}` : ""}`,
        hint: undefined,
      },
    };
  }
}
