// Splits a script into its commands, and says of each why its failure would go unnoticed.

import { posix } from "node:path";
import { splitCommandLine } from "../../project/recognise.ts";

export interface Shell {
  /** Where the script starts, from the project's top. */
  folder: string;
  /** Whether a pipe fails if any part does, and whether the script ends at a failure, unless it says so itself. */
  pipefail: boolean;
  errexit: boolean;
}

export interface ShellCommand {
  words: string[];
  folder: string;
  flaw: string | null;
}

const IGNORED = "its failure is ignored";

const COMMAND = /("[^"]*"|'[^']*'|[<>]&|[^;|&])+/g;
const PREFIX = /^\s*[@+-]*((\w+=\S*|sudo|xvfb-run( -\S+)*|time|then|do|exec)\s+)*/;
const REDIRECTION = /\s\d?>[>&]?\s*\S+/g;
const SWALLOWED = /(\|\||;)\s*(true|:|exit 0|echo\b[^;&|]*)\s*$/;
/** A formatter of test results may fail in its turn, which these never do for a failed test. */
const PIPED = /^\|&?\s*(tee|cat|tail|head|sed|sort)\b/;

export function commandsIn(script: string, shell: Shell): ShellCommand[] {
  const lines = script
    .replace(/\\\r?\n/g, " ")
    .replace(/\$\{\{.*?\}\}/g, "VALUE")
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*/s, "").trimEnd())
    .filter(Boolean);
  const pipefail = shell.pipefail || /pipefail|PIPESTATUS/.test(lines.join("\n") + /^#!.*/.exec(script));
  const heedsFailures = shell.errexit || /^(#!\S+|\s*set)( +\S+)*? +-[a-z]*e|errexit|\$\?|\bERR\b/m.test(script);
  const endsWell = !heedsFailures && /^(echo\b[^;&|]*|exit 0|true)$/.test(lines.at(-1) ?? "");
  let { folder } = shell;
  let flaw: string | null = null;
  return lines.flatMap((line) => {
    if (/^(set \+e|exit 0)$/.test(line)) flaw = line.startsWith("exit") ? "after the script has ended" : IGNORED;
    // To make, a leading dash means the same.
    const isIgnored = SWALLOWED.test(line) || /^\t@?-/.test(line) || (endsWell && !line.includes("||"));
    return [...line.matchAll(COMMAND)].map(({ 0: part, index }) => {
      const words = splitCommandLine(part.replace(PREFIX, "").replace(REDIRECTION, ""));
      if (words[0] === "cd") folder = posix.join(folder, /^[^$`]+$/.exec(words[1] ?? "")?.[0] ?? ".");
      const isPiped = !pipefail && PIPED.test(line.slice(index + part.length));
      return { words, folder, flaw: flaw ?? (isIgnored ? IGNORED : isPiped ? "a pipe hides its failure" : null) };
    });
  });
}
