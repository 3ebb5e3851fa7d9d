// An autoloader is not asked for a class that a file among the tests has declared already, and may find that file first.

import { posix } from "node:path";
import { filesWhere, type StandInSearch } from "../interface/stand-ins.ts";

const COMMENT_OR_STRING =
  /<<<\s*["']?(\w+)["']?\n[\s\S]*?^\s*\1\b|"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'|(?:\/\/|#(?!\[)).*|\/\*[\s\S]*?\*\//gm;
const DECLARATION = /(?<![\w$>:\\])(namespace|class|interface|trait|enum)\b\s*([\w\\]*)/gi;

/** The full names of the classes that a file declares, in lower case, since PHP ignores theirs. */
function classesIn(text: string): string[] {
  let namespace = "";
  return [...text.replace(COMMENT_OR_STRING, " ").toLowerCase().matchAll(DECLARATION)].flatMap(
    ([, word, name = ""]) => {
      if (word === "namespace") namespace = name;
      return word === "namespace" || /^(|extends|implements)$/.test(name) ? [] : `${namespace}\\${name}`;
    },
  );
}

const squashed = (name: string) => name.replace(/[\W_]/g, "").toLowerCase();

/** A class's file is named after it, or after the last part of a name with underscores. */
const mayDeclare = (path: string, name: string) =>
  path.endsWith(".php") && squashed(name).endsWith(squashed(posix.basename(path).replace(/^class[-.]|\..*/g, "")));

export async function replacedBy(path: string, { after }: StandInSearch): Promise<string[]> {
  const names = classesIn(await after.read(path));
  const sources = after.sources.filter((source) => names.some((name) => mayDeclare(source, name)));
  return filesWhere(after, sources, (text) => classesIn(text).some((name) => names.includes(name)));
}
