import type { CommentTests } from "../interface/language.ts";

const OPENING = /^(\s*)if\s*\(import\.meta\.vitest\)\s*\{/;

/** Vitest's tests inside source files. Each block ends at the brace that is indented as its `if` is. */
export const inSourceTests: CommentTests = {
  find: (lines) =>
    lines.flatMap((line, first) => {
      const [opening, indent] = OPENING.exec(line) ?? [];
      if (opening === undefined) return [];
      const closing = /\}\s*$/.test(line)
        ? first
        : lines.findIndex((other, at) => at > first && other.startsWith(`${indent}}`));
      const last = closing < 0 ? lines.length - 1 : closing;
      return [Array.from({ length: last - first + 1 }, (_, offset) => first + offset)];
    }),
  openingLines: 1,
  mayGrow: true,
};
