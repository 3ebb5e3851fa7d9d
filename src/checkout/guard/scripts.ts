import { basename } from "node:path";
import { anyPattern } from "../../ecosystems/index.ts";
import type { ScriptFormat, Scripts } from "../../ecosystems/interface/watched-files.ts";
import { quoted } from "../../util/text/text.ts";
import { differingLines, type GuardFinding } from "./compare/finding.ts";

// A check's command often only names a script. The guard follows such names to what the command really runs.

/** Everything that a command runs, directly or through scripts. */
export interface Reach {
  /** The scripts that it runs. */
  names: Set<string>;
  /** The command, and the text of each of those scripts. */
  text: string;
}

/** The scripts of one file. */
export interface ScriptFile {
  format: ScriptFormat;
  scripts: Scripts;
}

/** Gives the test for whether a command names a script, in full or by a pattern such as `test:*`. */
export function namesIn(command: string, formats: readonly ScriptFormat[]): (name: string) => boolean {
  const words = formats
    .reduce((line, format) => format.expand?.(line) ?? line, command)
    .split(/[\s"'(){}$;&|]+|:(?=\s|$)|^\s*[\w-]+:/);
  return (name) =>
    words.some(
      (word) => word === name || (word.endsWith("*") && word.length > 2 && name.startsWith(word.replace(/\*+$/, ""))),
    );
}

export const isShellScript = (path: string): boolean => /\.(ba)?sh$|(^|\/)[^./]+$/.test(path);

export function reachOf(command: string, formats: readonly ScriptFormat[], files: readonly ScriptFile[]): Reach {
  const reached = new Map(formats.map((format) => [format, new Set<string>()]));
  const texts: string[] = [];

  function visit(text: string, within?: ScriptFormat): void {
    texts.push(text);
    const isNamed = namesIn(text, formats);
    for (const [format, names] of reached) {
      if (!format.isUsedBy(text, format === within)) continue;
      const found = files
        .flatMap((file) => (file.format === format ? [...file.scripts] : []))
        .filter(([name]) => !names.has(name) && (isNamed(name) || format.isImplied(name, isNamed)));
      for (const [name] of found) names.add(name);
      for (const [, script] of found) visit(script.text, format);
    }
  }

  visit(command);
  return { names: new Set([...reached.values()].flatMap((names) => [...names])), text: texts.join("\n") };
}

/** Finds the changes to those scripts of one file that the command reaches. */
export function compareScripts(
  { noun, parse, isRoutineChange }: ScriptFormat,
  oldText: string,
  newText: string,
  reached: ReadonlySet<string>,
): GuardFinding[] {
  const [before, after] = [parse(oldText), parse(newText)];
  const words = (text = "") => text.trim().split(/\s+/).join(" ");
  return [...reached]
    .filter((name) => words(before.get(name)?.text) !== words(after.get(name)?.text))
    .filter((name) => !isRoutineChange?.(name, before, after))
    .map((name) => ({
      message: `the ${noun} ${quoted(name)} was ${!before.has(name) ? "added" : after.has(name) ? "changed" : "removed"}`,
      ...differingLines(before.get(name)?.lines ?? [], after.get(name)?.lines ?? []),
      identity: [words(before.get(name)?.text), words(after.get(name)?.text)],
    }));
}

const SCRIPT_NAME = new RegExp(`^${anyPattern(({ files }) => files?.scripts)}$`);

const INTERPRETERS = anyPattern(({ commands }) => commands?.fileInterpreters);

/** A word that follows an interpreter, or that begins a command. */
const STARTED = new RegExp(
  String.raw`(?:\b${INTERPRETERS}(?: -\S+)* |^|[\n;&|\t])(?=\s*@?(?:\./)?(?<word>[\w@./-]+))`,
  "g",
);

/** Whether a file is a script that the command runs, rather than source that it checks or exercises. */
export function isScriptOf(path: string, commandText: string): boolean {
  const name = basename(path);
  const isScript =
    SCRIPT_NAME.test(name) ||
    (/^(scripts?|tools|ci|\.ci)\/|(^|\/)(run[-_]?)?(tests?|check)[^/]*$/.test(path) &&
      !/\.(json|ya?ml|toml|md)$/.test(name));
  if (!isScript) return false;
  const started = [...commandText.matchAll(STARTED)].map(({ groups }) => groups?.word ?? "");
  return started.some((word) => (path === word || path.endsWith(`/${word}`)) && /[./]/.test(word));
}
