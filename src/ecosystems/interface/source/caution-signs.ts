// What, in an ecosystem's new code and manifests, is a reason for a reviewer to look.

/** Each pattern is searched for in a source file's text, and counts where it begins on a new line. */
export interface CautionSigns {
  /** A comment or attribute that silences a linter or a type checker. */
  suppression: RegExp;
  /** Code that stands in for an implementation, beyond an error that says "not implemented". */
  stub?: RegExp;
  /** A handler that drops any error. One with a comment is taken to be meant. */
  swallowedError: RegExp;
  /** The files that name the packages which a project depends on. */
  manifests: readonly NameList[];
  /** The settings that turn rules of a linter or a type checker off. */
  silencers?: readonly NameList[];
}

export interface NameList {
  path: RegExp;
  namesIn(text: string): string[];
}

/** An empty `catch` block, as the languages with braces write it. An error that is called `ignored` is meant to be. */
export const EMPTY_CATCH = /\bcatch\s*(\([^)]*(?<!ignored?|expected)\))?\s*\{\s*\}/;

export const firstGroups = (pattern: RegExp) => (text: string) =>
  [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
