import { parse, TomlError } from "smol-toml";
import type * as z from "zod/mini";
import { quoted } from "../../util/text/text.ts";
import { VouchError } from "../errors/errors.ts";
import { syntaxHint } from "./syntax-hints.ts";
import { validate } from "./validate.ts";

export const invalidSettings = (file: string, message: string, hint: string) =>
  new VouchError("invalid_config", `${file}: ${message}`, hint);

/** Reads the TOML of `file`. `hint` is for a problem that suggests none of its own. */
export function parseSettings<S extends z.ZodMiniType>(
  file: string,
  source: string,
  schema: S,
  hint: string,
): z.output<S> {
  const parsed = validate(schema, parseToml(file, source), (path) => path.join("."));
  if ("value" in parsed) return parsed.value;
  throw invalidSettings(file, parsed.problem.message, parsed.problem.hint ?? hint);
}

function parseToml(file: string, source: string): unknown {
  try {
    return parse(source);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const complaint = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const at = source.split("\n")[error.line - 1]?.trim();
    const hint = at
      ? `Mend this line: ${quoted(at)}. ${syntaxHint(at, "toml") ?? 'Text needs straight quotes, as in run = "npm test".'}`
      : "Look for an unclosed quote or bracket.";
    throw invalidSettings(file, `line ${error.line}, column ${error.column}: ${complaint}.`, hint);
  }
}
