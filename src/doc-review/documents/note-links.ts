import { posix } from "node:path";
import { tokensOf } from "../../util/markdown/markdown.ts";
import { unique } from "../../util/text/text.ts";
import type { Note } from "./reviewed-note.ts";

/** The files that a note links to, in its order, whether or not they exist or lie in the project. */
export function linksOf({ path, text }: Pick<Note, "path" | "text">): string[] {
  const targets = tokensOf(text).flatMap((token): string[] => (token.type === "link" ? [token.href] : []));
  const paths = targets.flatMap((target) => {
    const file = decoded(target.replace(/[#?].*/s, ""));
    if (file === "" || file.endsWith("/") || /^([a-z][a-z\d+.-]*:|\/\/)|[\0\n]/i.test(file)) return [];
    return posix.join(file.startsWith("/") ? "." : posix.dirname(path), file);
  });
  return unique(paths).filter((linked) => linked !== path);
}

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}
