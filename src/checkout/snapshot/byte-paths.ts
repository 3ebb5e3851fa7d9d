import picomatch from "picomatch";

/**
 * A path from the top of the worktree, with one character for each byte of it. File names need not be valid UTF-8,
 * and strings like these sort as git sorts.
 */
export type BytePath = string;

const isAscii = (path: string) => !/[^\0-\x7f]/.test(path);

/** A well-formed character of several bytes, a byte that is part of none, or a backslash that would read as an escape. */
const SPECIAL =
  /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|[\x80-\xff]|\\(?=134|[23][0-7]{2})/g;

const ESCAPE = /\\(134|[23][0-7]{2})/g;

const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;

/** The path as text, which `bytePath` turns back. A byte that is not UTF-8 is written as git does: `caf\351`. */
export function displayPath(path: BytePath): string {
  if (isAscii(path) && !path.includes("\\")) return path;
  const escaped = path.replace(SPECIAL, (byte, character: string | undefined) => character ?? octal(byte));
  return Buffer.from(escaped, "latin1").toString();
}

/** Inverts `displayPath`. */
export function bytePath(path: string): BytePath {
  return utf8Bytes(path).replace(ESCAPE, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 8)));
}

/** The bytes of a path that the system or a user gave, in which a backslash escapes nothing. */
export const utf8Bytes = (path: string): BytePath => (isAscii(path) ? path : Buffer.from(path).toString("latin1"));

/** The path as git reads it from a line of its input. */
export const quotedForGit = (path: BytePath): string => `"${path.replace(/[^ !#-[\]-~]/g, octal)}"`;

/** The path in the form that `node:fs` needs. */
export function diskPath(root: string, path: BytePath): string | Buffer {
  return isAscii(path) ? `${root}/${path}` : Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
}

/** A glob also matches everything under the folders that it matches. */
export function globMatcher(glob: string): (path: BytePath) => boolean {
  const plain = glob.replace(/^(\.\/)+|\/+$/g, "").replace(/^\.?$/, "**");
  const matches = picomatch([plain, `${plain}/**`], { dot: true, nonegate: true, flags: "s" });
  return (path) => matches(displayPath(path));
}

/** Matches the paths that any glob matches, except those that a glob with a leading `!` matches. */
export function globsMatcher(globs: readonly string[]): (path: BytePath) => boolean {
  const included = globs.filter((glob) => !glob.startsWith("!")).map(globMatcher);
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => globMatcher(glob.slice(1)));
  return (path) => included.some((matches) => matches(path)) && !excluded.some((matches) => matches(path));
}

/**
 * Like `globsMatcher`, for ordinary paths. If the globs only exclude, every other path matches. No globs match nothing.
 */
export function scopeMatcher(globs: readonly string[]): (path: string) => boolean {
  const matches = globsMatcher(globs.length > 0 ? withImpliedAll(globs) : []);
  return (path) => matches(bytePath(path));
}

export const withImpliedAll = (globs: readonly string[]): readonly string[] =>
  globs.every((glob) => glob.startsWith("!")) ? ["**", ...globs] : globs;
