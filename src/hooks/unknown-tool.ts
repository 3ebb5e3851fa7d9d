import type { ToolAction } from "../harnesses/interface/hook-events.ts";
import type { PayloadFields } from "../harnesses/interface/payload-fields.ts";
import { filesNamedIn, snakeCase } from "./named-files.ts";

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
    "push merge reset restore checkout install fix format generate download upload clear drop exec execute eval " +
    "publish reindex deploy send truncate purge",
);

/** A tool that is given one of these has something to write or run, whatever it is called. */
const PAYLOAD = anyOf(
  "content contents patch edits code script replacement destination new_(string|str|text) file_text",
);

/** The fields in which a tool with several uses is told which one is meant. */
const VERB_FIELD = anyOf("action operation op method verb");

const QUERY_FIELD = anyOf("sql sql_query query queries statements? cypher");

/** How a statement starts that changes a database. A search for "delete a user" is none. */
const WRITING_STATEMENT = new RegExp(
  String.raw`(^|[;()])\s*(explain\s+analy[sz]e\s+)?(${[
    String.raw`(drop|create|alter)\s+(\w+\s+){0,3}?(table|index|view|schema|database|trigger|function|sequence|type|role|user|extension)\b`,
    String.raw`(insert|replace|merge)\s+(\w+\s+){0,2}?into\b|delete\s+from\b|update\s[^;]{1,200}?\sset\b`,
    String.raw`(truncate|vacuum|reindex|attach|grant|revoke)\b|pragma\s[^;=]{1,200}=|mutation\s*\w*\s*[({]`,
  ].join("|")})`,
  "i",
);

const READING_STATEMENT = /^[\s(]*((select|with|values|table|explain|show|describe|desc|pragma)\b|$)/i;

function changesData(key: string, query: string): boolean {
  const bare = query.replace(/'[^']*'|--.*|\/\*[\s\S]*?(\*\/|$)/g, " ");
  if (WRITING_STATEMENT.test(bare)) return true;
  // What is surely SQL must be known to read.
  return /^sql/.test(key) && (/\binto\b/i.test(bare) || !bare.split(";").every((one) => READING_STATEMENT.test(one)));
}

const wordsOf = (name: string) => snakeCase(name).split(/[^a-z]+/);

const hasWritingWord = (words: string[]) => words.some((word) => WRITING.test(word) && !isObjectOfRead(words, word));

/** Whether the input has something to write or run. A search's query is only looked for. */
function asksForChange(words: string[], input: PayloadFields): boolean {
  const isSearch = words.some((word) => /^(search|grep|find|docs)$/.test(word));
  return Object.entries(input).some(([name, value]) => {
    const [key, texts] = [snakeCase(name), [value].flat().filter((one) => typeof one === "string")];
    if (VERB_FIELD.test(key)) return texts.some((verb) => /^post$/i.test(verb) || hasWritingWord(wordsOf(verb)));
    if (QUERY_FIELD.test(key)) return !(isSearch && /^quer/.test(key)) && texts.some((one) => changesData(key, one));
    return value !== null && PAYLOAD.test(key);
  });
}

/** An editor's name tells all that it can do, and its `command` what it does now. */
function namesRead(words: string[], verb: unknown, input: PayloadFields): boolean {
  if (verb === undefined) return words.some((word) => READING.test(word)) && !hasWritingWord(words);
  const isEditor = words.includes("editor") || words.join("_").endsWith("edit_tool") || !hasWritingWord(words);
  return isEditor && input.args === undefined && typeof verb === "string" && /^(view|read|show|list|get)$/.test(verb);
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

/** `tool` is without its server's name, which says nothing about it. */
export function unknownToolAction(tool: string, input: PayloadFields, cwd: string): ToolAction {
  const line = input.command ?? input.cmd;
  const words = wordsOf(tool);
  const paths = filesNamedIn(
    input,
    ["patch", "diff", "apply"].some((word) => words.includes(word)),
  );
  // With a file beside it, `command` is more likely an editor's verb than a line for a shell.
  const isLine = typeof line === "string" && input.args === undefined && paths.length === 0;
  if (isLine) return { type: "shell", line, cwd, background: false, isForeign: true };
  return namesRead(words, line, input) && !asksForChange(words, input) ? { type: "other" } : { type: "unknown", paths };
}
