// Finds the files that the input of an unknown tool names: in fields, as keys, as addresses and in patches.

import { fileURLToPath } from "node:url";
import { patchedPaths } from "../harnesses/interface/patch.ts";

export const snakeCase = (name: string) => name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();

const endingIn = (words: string) => new RegExp(`(^|[_-])(${words.replaceAll(" ", "|")})$`);

const PATH_WORDS = "paths? files? filenames? filepaths? pathname file_names? dirs? directory folder source destination";

/** A word for a place may follow, as in `pathInProject`. */
const PATH = endingIn(`(${PATH_WORDS})(_(in|to|from|within|relative)_\\w+)?`);

/** These hold other things as often, so their value must look like a path. */
const MAYBE_PATH = endingIn("targets? src dst dest from to output out location uris? document notebook");

/** These may be tables with a file's name for each key. */
const BY_FILE = endingIn("files paths changes edits patches writes");

/** These hold text to be written, which may quote a patch or an address. */
const PROSE = endingIn("text contents? string str body description message comment");

/** How deep in the input the names of files are looked for. */
const DEPTH = 32;

const looksLikePath = (text: string) => !/[\s@]|^[a-z][\w+.-]+:/i.test(text) && /[\\/]|\.[a-z]\w*$/i.test(text);

const isFileAddress = (text: string) => /^file:\/[^\n]*$/i.test(text);

function pathOf(text: string): string {
  try {
    return isFileAddress(text) ? fileURLToPath(text) : text;
  } catch {
    // It names another host or is malformed, and so is in no scope.
    return text.replace(/^file:/i, "");
  }
}

/** A removed line can start with `---` too, so a header without git's prefix counts only as one of a pair. */
const DIFF_HEADER =
  /^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)|^(?:---|\+\+\+) ("?[ab]\/[^\t\r\n]+)|^diff --git ("?a\/.+?) ("?b\/.+)$/gm;

function pathsInPatch(text: string): string[] {
  const headers = [...text.matchAll(DIFF_HEADER)].flatMap(([, ...names]) => names.filter(Boolean));
  const paths = headers.map((name) =>
    name
      .trim()
      .replace(/^"|"$/g, "")
      .replace(/^[ab]\//, ""),
  );
  return [...patchedPaths(text), ...paths.filter((path) => path !== "/dev/null")];
}

/** `takesPatches` is set where the tool's name says so. Any of its texts may then be one. */
export function filesNamedIn(input: object, takesPatches: boolean): string[] {
  function inText(text: string, key: string): string[] {
    if (text === "" || (PROSE.test(key) && !takesPatches)) return [];
    const patched = pathsInPatch(text);
    if (patched.length > 0) return patched;
    return PATH.test(key) || isFileAddress(text) || (MAYBE_PATH.test(key) && looksLikePath(text)) ? [pathOf(text)] : [];
  }

  function within(value: unknown, key: string, depth: number): string[] {
    if (typeof value === "string") return inText(value, key);
    if (typeof value !== "object" || value === null || depth > DEPTH) return [];
    if (Array.isArray(value)) return value.flatMap((item) => within(item, key, depth + 1));
    const entries = Object.entries(value);
    // Where no field names a file, even a key such as `Makefile` does.
    const isTable =
      PATH.test(key) && !entries.some(([name]) => PATH.test(snakeCase(name)) || /^(name|uri)$/.test(name));
    return entries.flatMap(([name, item]) =>
      BY_FILE.test(key) && (isTable || looksLikePath(name) || isFileAddress(name))
        ? [pathOf(name), ...within(item, "content", depth + 1)]
        : within(item, name === "name" && PATH.test(key) ? "file" : snakeCase(name), depth + 1),
    );
  }

  return [...new Set(within(input, "", 0))];
}
