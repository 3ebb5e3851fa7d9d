import picomatch from "picomatch";

/**
 * A path from the top of the worktree, with one character for each byte of it. File names need not be valid UTF-8,
 * and strings like these sort as git sorts.
 */
export type BytePath = string;

const isAscii = (path: string) => !/[^\0-\x7f]/.test(path);

export function displayPath(path: BytePath): string {
  return isAscii(path) ? path : Buffer.from(path, "latin1").toString();
}

export function bytePath(path: string): BytePath {
  return Buffer.from(path).toString("latin1");
}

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
