import * as z from "zod/mini";
import { clip, didYouMean, quoted, unique } from "../../util/text/text.ts";

export interface Problem {
  message: string;
  /** A hint of its own, where the problem suggests one. */
  hint: string | undefined;
  /** The keys that lead to it, where that is known. */
  path?: string[];
  /** The message without the place that it names. */
  complaint?: string;
}

/** Names the place of a problem as the user wrote it: a field, a flag or a TOML key. */
export type Labeller = (path: string[]) => string;

export type Validated<T> = { value: T } | { problem: Problem };

export function validate<S extends z.ZodMiniType>(schema: S, input: unknown, label: Labeller): Validated<z.output<S>> {
  const parsed = z.safeParse(schema, input, { reportInput: true });
  if (parsed.success) return { value: parsed.data };
  // A misspelt key also shows up as a missing one; the misspelling is the more useful report.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (!issue) throw parsed.error;
  const path = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])].map(String);
  return { problem: { ...explain(issue, schema, label), path } };
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  array: "a list",
  object: "a table of keys and values",
  record: "a table of keys and values",
};

function explain(issue: z.core.$ZodIssue, schema: z.ZodMiniType, label: Labeller): Problem {
  const path = issue.path.map(String);
  // A key is the user's text, of any length.
  const place = label(path.map((key) => clip(key, 80)));
  const problem = (complaint: string, hint?: string) => ({ message: `${place} ${complaint}.`, hint, complaint });
  switch (issue.code) {
    case "unrecognized_keys": {
      const [key = ""] = issue.keys;
      return {
        message: `Unknown key ${quoted([...path, key].join("."))}.`,
        hint: didYouMean(key, keysAt(schema, path)),
      };
    }
    case "invalid_type":
      return problem(
        issue.input === undefined ? "is required" : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`,
      );
    case "invalid_value": {
      const { input, values } = issue;
      if (input === undefined) return problem("is required");
      // `String` throws on a table that has no prototype, or a key called toString.
      const isNested = typeof input === "object" && input !== null;
      const given = isNested ? (Array.isArray(input) ? "[…]" : "{…}") : String(input);
      return problem(`cannot be ${quoted(given)}`, didYouMean(given, values.map(String)));
    }
    case "too_small":
      return problem(issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty");
    case "too_big": {
      const { input, maximum } = issue;
      const over = `is over its limit of ${maximum}`;
      if (typeof input === "string") return problem(`${over} characters`, `It has ${input.length}. Shorten it.`);
      if (Array.isArray(input)) return problem(`${over} items`, `It has ${input.length}. Give fewer.`);
      return problem(over, `Give ${maximum} or less.`);
    }
    case "invalid_key":
      return problem(`is not a valid name: it ${issue.issues[0]?.message}`);
    case "invalid_union":
      return problem(issue.input === undefined ? "is required" : issue.message);
    default:
      return problem(issue.message);
  }
}

function keysAt(schema: z.core.$ZodType | undefined, path: string[]): string[] {
  if (!schema) return [];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "optional") return keysAt(def.innerType, path);
  if (def.type === "pipe") return keysAt(def.out, path);
  if (def.type === "union") return unique(def.options.flatMap((option) => keysAt(option, path)));
  if (def.type === "nullable") return keysAt(def.innerType, path);
  if (def.type === "lazy") return keysAt(def.getter(), path);
  if (def.type === "array") return keysAt(def.element, path.slice(1));
  if (def.type === "record") return keysAt(def.valueType, path.slice(1));
  if (def.type !== "object") return [];
  const [key, ...rest] = path;
  return key === undefined ? Object.keys(def.shape) : keysAt(def.shape[key], rest);
}
