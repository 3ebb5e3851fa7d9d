import { isDeepStrictEqual } from "node:util";
import { parse as parseToPatch, patch } from "@decimalturn/toml-patch";
import { applyEdits, modify, type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import type { SettingPath } from "../../harnesses/interface/setup.ts";

// Edits JSON and TOML settings in place, so that the user's comments, order and layout stay.

export interface Format {
  /** Throws an error that says what is wrong. */
  parse(text: string): unknown;
  /** An undefined `value` removes the key. An index just past a list's end appends. */
  set(text: string, path: SettingPath, value: unknown): string;
}

export const isSettingsTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function settingAt(data: unknown, path: SettingPath): unknown {
  return path.reduce(
    (value: unknown, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined),
    data,
  );
}

function assign(data: unknown, [key = "", ...rest]: SettingPath, value: unknown): unknown {
  const parent = (data ?? (typeof key === "number" ? [] : {})) as Record<string | number, unknown>;
  if (rest.length > 0) parent[key] = assign(parent[key], rest, value);
  else if (value !== undefined) parent[key] = value;
  else if (Array.isArray(parent)) parent.splice(Number(key), 1);
  else delete parent[key];
  return parent;
}

/** Reads each edit back, so that a bug in an editing library can never damage a user's settings. */
function checked({ parse, set }: Format): Format {
  const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
  return {
    parse,
    set(text, path, value) {
      const edited = set(text, path, value);
      if (isDeepStrictEqual(plain(parse(edited)), plain(assign(parse(text), path, value)))) return edited;
      throw new Error(`${path.join(".")} cannot be changed in the way that it is written`);
    },
  };
}

const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const data = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (!error) return data === undefined ? {} : data;
    throw new Error(`line ${text.slice(0, error.offset).split("\n").length}: ${printParseErrorCode(error.error)}`);
  },
  set(text, path, value) {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const eol = text.includes("\r\n") ? "\r\n" : "\n";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length, eol };
    const source = text.trim() === "" ? `{}${eol}` : text;
    return applyEdits(source, modify(source, [...path], value, { formattingOptions }));
  },
};

const toml: Format = {
  parse: (text) => parseToml(text),
  set: (text, path, value) =>
    withTableAppended(text, path, value) ??
    // TOML 1.0 allows no comma at the end of an inline table.
    patch(text, assign(parseToPatch(text), path, value), { inlineTableStart: 2, trailingComma: false }),
};

/** Appends a new table at the end, where it cannot separate a comment from what that describes. */
function withTableAppended(text: string, path: SettingPath, value: unknown): string | undefined {
  const table = isSettingsTable(value) ? path : path.slice(0, 1);
  if (value === undefined || settingAt(parseToml(text), table) !== undefined) return undefined;
  const added = `${text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n"}${stringifyToml(assign(undefined, path, value))}`;
  const whole = text + (text.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
  try {
    return parseToml(whole) && whole;
  } catch {
    // The table's parent is an inline table, which a header cannot extend.
    return undefined;
  }
}

/** A script or a page is one value. The line ends at its end do not count, since `setup` may have added them. */
const plainText: Format = {
  parse: (text) => ({ text: text.trimEnd() }),
  set: (_text, _path, value) => String(value),
};

export const formatOf = (file: string): Format =>
  /\.(js|md)$/.test(file) ? plainText : checked(file.endsWith(".toml") ? toml : json);
