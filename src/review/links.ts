import { posix } from "node:path";
import { Marked } from "marked";
import { unique } from "../core/text.ts";
import type { Note } from "./note.ts";

/** The files that a note links to, in its order, whether or not they exist or lie in the project. */
export function linksOf({ path, text }: Pick<Note, "path" | "text">): string[] {
  const [marked, targets] = [new Marked(), [] as string[]];
  marked.walkTokens(marked.lexer(text), (token) => {
    if (token.type === "link") targets.push(token.href);
  });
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
