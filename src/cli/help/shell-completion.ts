// Shell completion. The scripts only pass the line back to `vouch completion SHELL -- WORD…`, so none goes out of date.

import * as z from "zod/mini";
import { SEARCH_VALUES, SETTINGS } from "../../app/named-values.ts";
import { tryRef } from "../../core/input/refs.ts";
import { HOOKED_HARNESSES } from "../../harnesses/index.ts";
import { didYouMean, quoted } from "../../util/text/text.ts";
import { BUILTIN_COMMANDS } from "../command-spec/builtin-commands.ts";
import type { LoadedCommand } from "../command-spec/command-spec.ts";
import { builtinFlags, type Flag, flagsOf, GLOBAL_FLAGS, longName, trailFlagsOf } from "../command-spec/flags.ts";
import { type Commands, loadCommands } from "../commands/index.ts";
import { usageError } from "../parser/parser.ts";
import { commandSummary, groupedSummaries } from "./help.ts";

/** A word, and what it stands for. */
type Candidate = [word: string, meaning?: string | undefined];

interface Shell {
  /** The script falls back to file names when Vouch offers nothing. */
  script: string;
  /** Whether the shell splits words at = and :, and completes only the last piece. */
  splitsWords?: true;
  line(candidate: Candidate): string;
}

const SHELLS: Record<string, Shell> = {
  bash: {
    script: `_vouch() {
  COMPREPLY=($(vouch completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _vouch vouch`,
    splitsWords: true,
    line: ([word]) => word,
  },
  zsh: {
    script: `#compdef vouch
_vouch() {
  local -a found=(\${(f)"$(vouch completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then _describe vouch found; else _files; fi
}
if [[ $funcstack[1] == _vouch ]]; then _vouch; else compdef _vouch vouch; fi`,
    line: ([word, meaning]) => (meaning ? `${word}:${meaning}` : word),
  },
  fish: {
    script: `function __vouch_complete
  set -l current (commandline -ct)
  set -l found (vouch completion fish -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q found[1]; printf '%s\\n' $found; else; __fish_complete_path "$current"; end
end
complete -c vouch -f -a '(__vouch_complete)'`,
    line: ([word, meaning]) => (meaning ? `${word}\t${meaning}` : word),
  },
};

const plain = (words: readonly string[]): Candidate[] => words.map((word) => [word]);

function choicesOf({ operation, declaration }: LoadedCommand, field: string | undefined): Candidate[] {
  if (operation.endsWith("_config") && field === "key")
    return Object.entries(SETTINGS).map(([key, { summary }]) => [key, summary]);
  if (operation === "search" && (field === "is" || field === "has")) return plain(SEARCH_VALUES[field]);
  const { properties = {} } = z.toJSONSchema(declaration.input(), { io: "input", unrepresentable: "any" });
  const within = (schema: unknown): string[] => {
    const { enum: values = [], items, anyOf = [] } = Object(schema);
    return [...values, ...(items ? within(items) : []), ...anyOf.flatMap(within)];
  };
  return plain([...new Set(within(properties[field ?? ""]))]);
}

/** The words that can follow these in a command's name. */
function namesAfter(words: readonly string[], commands: Commands): Candidate[] {
  if (words.length === 0) return groupedSummaries(commands).flatMap(([, rows]) => rows) as Candidate[];
  const members = [...commands].filter(([name]) => name.startsWith(`${words.join(" ")} `));
  return [
    ...new Map(
      members.map(([name, command]) => {
        const [word = "", ...deeper] = name.split(" ").slice(words.length);
        return [word, deeper.length > 0 ? undefined : commandSummary(command).split(". ")[0]];
      }),
    ),
  ];
}

function candidatesAfter(before: readonly string[], isFlag: boolean, commands: Commands): Candidate[] {
  const [path, args]: [string[], string[]] = [[], []];
  let flags: Flag[] = GLOBAL_FLAGS;
  let open: Flag | undefined;
  let command: LoadedCommand | undefined;
  for (const word of before) {
    if (word === "--") return [];
    if (open) open = undefined;
    else if (word.startsWith("-")) open = flags.find(({ spellings, value }) => value && spellings.includes(word));
    else if (namesAfter(path, commands).some(([name]) => name === word)) {
      path.push(word);
      command = commands.get(path.join(" "));
      const own = command ? [...flagsOf(command), ...trailFlagsOf(command)] : builtinFlags(BUILTIN_COMMANDS.get(word));
      flags = [...own, ...GLOBAL_FLAGS];
    } else if (command || tryRef(word)?.type !== "task") args.push(word);
  }
  if (open?.spellings.includes("--tools")) return plain(["default", "all"]);
  if (open) return command ? choicesOf(command, open.field) : [];
  if (isFlag) return flags.map((flag) => [longName(flag), flag.help]);
  if (path[0] === "help") return namesAfter(args, commands);
  if (path[0] === "hook") return plain(HOOKED_HARNESSES);
  if (path[0] === "completion") return plain(Object.keys(SHELLS));
  const values = command ? choicesOf(command, command.args?.[args.length]) : [];
  return [...(args.length === 0 ? namesAfter(path, commands) : []), ...values];
}

const isMark = (word: string | undefined) => word === "=" || word === ":";

function rejoined(pieces: readonly string[]): string[] {
  const words: string[] = [];
  for (const [index, piece] of pieces.entries())
    words.push(isMark(piece) || isMark(pieces[index - 1]) ? `${words.pop() ?? ""}${piece}` : piece);
  return words;
}

/** Returns the shell's script or, given the words of a line, the completions of its last word. */
export async function completion(name: string | undefined, given: readonly string[]): Promise<string> {
  const shell = Object.hasOwn(SHELLS, name ?? "") ? SHELLS[name ?? ""] : undefined;
  if (!shell) {
    const message = name === undefined ? "Name a shell." : `There is no completion for ${quoted(name)}.`;
    throw usageError(message, didYouMean(name ?? "", Object.keys(SHELLS)));
  }
  const words = shell.splitsWords ? rejoined(given) : given;
  const last = words.at(-1);
  if (last === undefined) return `${shell.script}\n`;
  const [, flag, start = last] = /^(--[\w-]+)=(.*)$/s.exec(last) ?? [];
  const before = [...words.slice(0, -1), ...(flag ? [flag] : [])];
  const lead = flag && !shell.splitsWords ? `${flag}=` : "";
  return candidatesAfter(before, !flag && last.startsWith("-"), await loadCommands())
    .filter(([word]) => word.startsWith(start))
    .map(([word, meaning]) => `${shell.line([lead + word, meaning])}\n`)
    .join("");
}
