import { EVENT_ID, getScalarValue, loadAll, parseEvents, YAMLException } from "js-yaml";
import type * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { syntaxHint } from "../../core/input/syntax-hints.ts";
import { validate } from "../../core/input/validate.ts";

/** Undefined for a text with no document. Aliases are bounded, since a few nested ones can stand for gigabytes. */
export function parseYaml(source: string): { value: unknown } | { problem: string; line: number } {
  try {
    return { value: loadAll(source, { maxAliases: 20 })[0] };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { problem: error.reason, line: (error.mark?.line ?? 0) + 1 };
  }
}

/** The line of the key or item that `path` leads to, or of the nearest one above it that there is. */
function lineOf(source: string, path: readonly string[]): number {
  const open: { isMapping: boolean; count: number; key: string }[] = [];
  let offset = 0;
  for (const event of parseEvents(source, {})) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    const index = parent ? parent.count++ : 0;
    if (parent && (!parent.isMapping || index % 2 === 0)) {
      parent.key = !parent.isMapping ? `${index}` : event.type === EVENT_ID.SCALAR ? getScalarValue(source, event) : "";
      const start = "start" in event ? event.start : "valueStart" in event ? event.valueStart : event.anchorStart;
      if (open.every(({ key }, depth) => key === path[depth])) offset = Math.max(offset, start);
    }
    if ("start" in event) open.push({ isMapping: event.type === EVENT_ID.MAPPING, count: 0, key: "" });
  }
  return source.slice(0, offset).split("\n").length;
}

export interface YamlFile<Value> {
  value: Value;
  /** An error that names the line of `path`. */
  faultAt(path: readonly (string | number)[], message: string, hint: string): VouchError;
}

/** Reads the YAML of `file`. `hint` is for a problem that suggests none of its own. */
export function readYaml<S extends z.ZodMiniType>(
  file: string,
  source: string,
  schema: S,
  hint: string,
): YamlFile<z.output<S>> {
  const fault = (line: number, message: string, hint: string) =>
    new VouchError("invalid_input", `${file}, line ${line}: ${message}`, hint);
  const document = parseYaml(source);
  if ("problem" in document)
    throw fault(
      document.line,
      `${document.problem}.`,
      syntaxHint(source, "yaml") ?? 'Put text that holds ": " or starts with a mark in quotes.',
    );
  const faultAt: YamlFile<unknown>["faultAt"] = (path, message, hint) =>
    fault(lineOf(source, path.map(String)), message, hint);
  const parsed = validate(
    schema,
    document.value,
    (path) => path.findLast((key) => !/^\d+$/.test(key)) ?? "Its content",
  );
  if ("problem" in parsed)
    throw faultAt(parsed.problem.path ?? [], parsed.problem.message, parsed.problem.hint ?? hint);
  return { value: parsed.value, faultAt };
}
