import type { ToolAction } from "../harnesses/interface/hook-events.ts";
import type { PayloadFields } from "../harnesses/interface/payload-fields.ts";

// Judges a tool that Vouch does not know, such as an MCP server's. No harness tells a hook whether a tool is read-only,
// so its name and the names in its input are all there is. It may change files unless they show that it only reads.

const anyOf = (words: string) => new RegExp(`^(${words.replaceAll(" ", "|")})$`);

const READING = anyOf(
  "get list ls read view show search find grep glob fetch query lookup resolve describe inspect explain status diff " +
    "log logs blame info stat tree count docs documentation definition references symbols hover diagnostics overview " +
    "think thinking sequentialthinking navigate snapshot screenshot wait ask",
);

const WRITING = anyOf(
  "write edit create update delete remove move rename copy set put add insert append replace patch apply save commit " +
    "push merge reset restore checkout install fix format generate download upload clear drop exec execute eval",
);

/** A tool that is given one of these has something to write or run, whatever it is called. */
const PAYLOAD = anyOf(
  "content contents patch edits code script replacement destination new_(string|str|text) file_text",
);

const PATH = /(^|_)(paths?|files?|filenames?|filepaths?|dir|directory|folder|source|destination)$/;

const snakeCase = (name: string) => name.replace(/([a-z\d])([A-Z])/g, "$1_$2").toLowerCase();

/** How deep in the input the names of files are looked for. */
const DEPTH = 4;

function pathsIn(value: unknown, key: string, depth: number): string[] {
  if (typeof value === "string") return value !== "" && PATH.test(snakeCase(key)) ? [value] : [];
  if (typeof value !== "object" || value === null || depth > DEPTH) return [];
  return Object.entries(value).flatMap(([name, item]) => pathsIn(item, Array.isArray(value) ? key : name, depth + 1));
}

function onlyReads(tool: string, input: PayloadFields): boolean {
  // Where the server's name can be told from the tool's, it says nothing about the tool.
  const words = snakeCase(tool.replace(/^mcp__.+?__/, "")).split(/[^a-z]+/);
  return (
    words.some((word) => READING.test(word)) &&
    !words.some((word) => WRITING.test(word) && !isObjectOfRead(words, word)) &&
    !Object.keys(input).some((key) => PAYLOAD.test(snakeCase(key)))
  );
}

/** In `get_commit` and `list_merge_requests` the later word names what is read, which it does not in `get_or_create`. */
function isObjectOfRead(words: string[], word: string): boolean {
  const before = words.slice(0, words.indexOf(word));
  return (
    /^(commit|merge|patch|set|format)$/.test(word) &&
    before.some((earlier) => /^(get|list|read|show|view)$/.test(earlier)) &&
    !before.some((earlier) => /^(and|or)$/.test(earlier))
  );
}

export function unknownToolAction(tool: string, input: PayloadFields, cwd: string): ToolAction {
  const line = input.command ?? input.cmd;
  const paths = pathsIn(input, "", 0);
  // With a file beside it, `command` is more likely an editor's verb than a line for a shell.
  const isLine = typeof line === "string" && input.args === undefined && paths.length === 0;
  if (isLine) return { type: "shell", line, cwd, background: false, isForeign: true };
  return line === undefined && onlyReads(tool, input) ? { type: "other" } : { type: "unknown", paths };
}
