import type { ScriptFormat, Scripts } from "../interface/watched-files.ts";
import { rulesOf } from "./makefile.ts";

export const scripts: ScriptFormat = {
  noun: "rule",
  path: /(^|\/)(GNUm|M|m)akefile$|\.mk$/,
  defaultFiles: ["Makefile", "makefile", "GNUmakefile"],
  parse: rulesOf,
  linesAreCommands: true,
  // A rule names its prerequisites and variables without calling `make`.
  isUsedBy: (command, isOwn) => isOwn || /(^|[\s/])g?make(\s|$)/.test(command),
  isImplied: (name) => /^(\.IGNORE|\.ONESHELL|\.?SHELL(FLAGS)?|MAKEFLAGS)$/.test(name),
  isRoutineChange,
};

const VARIABLE = /^[^:=]*[:?+]*=/;
const FILE_LIST = /(SRCS?|SOURCES?|OBJS?|OBJECTS|HEADERS|HDRS|TESTS|BINS|PROGRAMS|LIBS|DEPS)$/i;
const LEFT_OUT = /SKIP|FAIL|EXCLUDE|IGNORE|DISABLE|BROKEN|FLAKY/i;
const FILE = /^(-l)?(\$\(\w+\)\/)?[\w./][\w./+-]*$/;
const COMPILED_FILE = /^[\w./][\w./-]*\.([cho]|cc|cpp|cxx|hpp)$|^-l\w+$/;

const wordsOf = (text: string) => text.split(/[\s\\]+/).filter(Boolean);

/** The words that `now` has gained. It is undefined if any were lost or moved. */
function gained(old: string, now: string): string[] | undefined {
  const rest = wordsOf(old);
  const added = wordsOf(now).filter((word) => word !== rest[0] || !rest.shift());
  return rest.length === 0 ? added : undefined;
}

const linesIn = (rules: Scripts, name: string) =>
  (rules.get(name)?.lines ?? [])
    .map(({ text }) => text)
    .join("\n")
    .replaceAll("\\\n", " ")
    .split("\n");

function isRoutineChange(name: string, before: Scripts, after: Scripts): boolean {
  const [old, now] = [before.get(name)?.text, after.get(name)?.text];
  if (now === undefined) return false;
  // A new name does nothing to what was there, unless something that has changed uses it, which is judged in its turn.
  if (old === undefined) {
    const isMentioned = [...before.values()].some(({ text }) => text.split(/[\s$(){}:]+/).includes(name));
    return !isMentioned && !VARIABLE.test(now) && /^[\w$]/.test(name);
  }
  if (VARIABLE.test(old)) {
    const withoutNumbers = (text: string) => text.replace(/\d+/g, "0");
    if (/VERSION|MAJOR|MINOR|PATCH/i.test(name)) return withoutNumbers(old) === withoutNumbers(now);
    // An empty list of tests often means all of them.
    const isList = FILE_LIST.test(name) && !LEFT_OUT.test(name) && old.replace(VARIABLE, "").trim() !== "";
    const isListed = (word: string) => FILE.test(word) || word === "+=";
    return isList && (gained(old, now)?.every(isListed) ?? false);
  }

  const rest = linesIn(before, name);
  const added = linesIn(after, name).filter((line) => {
    const mayGain = line.startsWith("\t") ? COMPILED_FILE : FILE;
    return !(rest.length > 0 && gained(rest[0] ?? "", line)?.every((word) => mayGain.test(word)) && rest.shift());
  });
  return rest.length === 0 && added.every((line) => /^\t@?\.\/[\w/-]+\s*$/.test(line));
}
