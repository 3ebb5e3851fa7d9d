import { basename } from "node:path";
import type { CallKind } from "../../core/activity/activity.ts";
import { bareCommandLine, recogniseCommand } from "../project/recognise.ts";
import { asPosixLine } from "./powershell.ts";
import { EDITS, INTERPRETER, READS, SCRIPT_WRITES, WRAPPER } from "./programs.ts";
import { readShellLine, type ShellLine, type SimpleCommand } from "./shell.ts";

/** The questions about a command that only the project can answer. */
export interface ProjectKnowledge {
  /** Whether these words are a check. It is asked of every command that could be one. */
  isCheck(argv: readonly string[]): boolean;
  /** Whether this is a temporary file outside the project. */
  isScratch(path: string): boolean;
  /** Is told the arguments of each `vouch` command, whose effects its operation declares. */
  noteVouch?(args: string[]): void;
}

/** The most severe kind comes first. A line has the most severe kind of any of its commands. */
const SEVERITY: CallKind[] = ["edit", "change", "check", "vouch", "read"];

/** How deep `sh -c` and the like are followed. */
const DEPTH = 8;

/** How many words of a command are matched against the patterns, whose cost grows faster than their number. */
const WORDS = 64;

export const mostSevere = (kinds: readonly CallKind[]): CallKind =>
  SEVERITY.find((kind) => kinds.includes(kind)) ?? "read";

/** What each command of a line does. Whatever is not known to be harmless is a possible `change`. */
export function effectsOf({ commands, writes, isWhole }: ShellLine, project: ProjectKnowledge, depth = 0): CallKind[] {
  return [
    ...commands.flatMap((command) => effectsOfCommand(command, project, depth)),
    ...(writes.every(project.isScratch) ? [] : (["edit"] as const)),
    ...(isWhole ? [] : (["change"] as const)),
  ];
}

function effectsOfCommand({ words, input }: SimpleCommand, project: ProjectKnowledge, depth: number): CallKind[] {
  if (depth > DEPTH) return ["change"];
  const [path = "", ...args] = words;
  const program = basename(path);
  const ofWords = (inner: string[]) => effectsOfCommand({ words: inner, input }, project, depth + 1);
  const ofScript = (script: string) => effectsOf(readShellLine(script, "."), project, depth + 1);
  // A word with a space in it must stay one word in the line.
  const joined = words.slice(0, WORDS).map((word) => word.slice(0, 500).replace(/\s/g, "\u00b7") || "''");
  const line = bareCommandLine(joined) ?? "";

  if (program === "tee" && args.every((arg) => arg.startsWith("-") || project.isScratch(arg))) return ["read"];
  if (EDITS.test(line)) return [args.includes("--dry-run") ? "change" : "edit"];
  if (project.isCheck(words)) return ["check"];
  const wrapper = WRAPPER.exec([program, ...joined.slice(1)].join(" "))?.[1]?.split(" ").length;
  if (wrapper !== undefined && wrapper < words.length && !READS_ONLY_NAMES.test(line))
    return ofWords(words.slice(wrapper));
  if (program === "eval") return ofScript(args.join(" "));
  if (/^(ba|z|da|k)?sh$/.test(program)) {
    const flag = args.findIndex((arg) => /^-\w*c$/.test(arg));
    const script = flag >= 0 ? args[flag + 1] : input;
    if (script) return ofScript(script);
  }
  if (/^(pwsh|powershell)(\.exe)?$/i.test(program)) {
    const flag = args.findIndex((arg) => /^-c(ommand)?$/i.test(arg));
    if (flag >= 0) return ofScript(asPosixLine(args.slice(flag + 1).join(" ")));
  }
  if (program === "cmd" && /^\/c$/i.test(args[0] ?? "")) return ofScript(asPosixLine(args.slice(1).join(" ")));
  if (/^vouch( |$)/.test(line)) {
    project.noteVouch?.(words.slice(words.findIndex((word) => /^vouch(\.\w+)?$/.test(basename(word))) + 1));
    const given = args.includes("--") && args.includes("run") ? args.slice(args.indexOf("--") + 1) : [];
    return ["vouch", ...(given.length > 0 ? ofWords(given).filter((kind) => kind === "edit") : [])];
  }
  const executing = /^(find|fd)$/.test(program)
    ? args.findIndex((arg) => /^(-(exec|ok)(dir)?|-[xX]|--exec\S*)$/.test(arg))
    : -1;
  if (executing >= 0) return ofWords(args.slice(executing + 1));
  if (INTERPRETER.test(program) && SCRIPT_WRITES.test([...args, input].join("\n"))) return ["edit"];
  if (recogniseCommand(words)) return ["check"];
  // The patterns for sed and awk scripts need the spaces back.
  return [READS.test(line.replaceAll("\u00b7", " ")) ? "read" : "change"];
}

/** `command -v` looks a program up without running it. */
const READS_ONLY_NAMES = /^command -[vV] /;
