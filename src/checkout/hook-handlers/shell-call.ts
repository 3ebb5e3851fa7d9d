import { resolve } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import type { VouchCall } from "../../core/operation/side-effects.ts";
import type { ToolAction } from "../../harnesses/interface/hook-events.ts";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { projectFacts } from "../facts/project-checks.ts";
import { isSameCommand, recogniseCommand, splitCommandLine } from "../project/recognise.ts";
import { type Checkout, worktreeAt } from "../repository/repository.ts";
import { effectsOf, mostSevere, type ProjectKnowledge } from "../shell/effects.ts";
import { asPosixLine } from "../shell/powershell.ts";
import { isScratch } from "../shell/scratch-files.ts";
import { readShellLine, type ShellLine } from "../shell/shell.ts";
import type { ClassifiedCall } from "./tool-call.ts";

type ClassifiedLine = Pick<ClassifiedCall, "kind" | "worktrees" | "shell" | "vouch" | "onlyMoves">;

/** Works out what a shell line does, and in which worktree. A line too long or deep to parse counts as a change. */
export async function classifyShellLine(
  action: ToolAction & { type: "shell" },
  here: Checkout,
  env: Environment,
): Promise<ClassifiedLine> {
  const unread: ClassifiedLine = { kind: "change", worktrees: [here] };
  if (action.line.length > LIMITS.shellLineLength) return unread;
  return read(action, here, env).catch((error: unknown) =>
    error instanceof RangeError ? unread : Promise.reject(error),
  );
}

async function read(
  { line, cwd, isPowerShell, isForeign }: ToolAction & { type: "shell" },
  here: Checkout,
  env: Environment,
): Promise<ClassifiedLine> {
  const shell = readShellLine(isPowerShell ? asPosixLine(line) : line, cwd, homeOf(env));
  if (isForeign) shell.direct = "did not run in the harness's own shell";
  const place = worktreeAt(here, shell.cwd) ?? here;
  // An unreadable vouch.toml is reported by the commands that need it, not on every tool call.
  const facts = await projectFacts({ checkout: place }).catch(() => undefined);
  const declared = facts?.declared.flatMap(({ declaration: { fields } }) =>
    fields.run ? [splitCommandLine(fields.run)] : [],
  );
  const checks: (readonly string[])[] = [];
  const calls: VouchCall[] = [];
  const project: ProjectKnowledge = {
    isCheck: (argv) => declared?.some((words) => isSameCommand(words, argv)) ?? false,
    isScratch: (path) => isScratch(here, resolve(shell.cwd, path)),
  };
  const effects = effectsOf(shell, {
    ...project,
    isCheck(argv) {
      const isDeclared = project.isCheck(argv);
      if (isDeclared || recogniseCommand(argv)) checks.push(argv);
      return isDeclared;
    },
    noteVouch: (args) => calls.push({ args }),
  });
  const kind = mostSevere(effects);
  const mayMove = kind === "edit" && shell.commands.some(({ words }) => words[0] === "git");
  const commands = mayMove && (await import("../shell/git-moves.ts")).besideGitMoves(shell.commands);
  const beside = commands && mostSevere(effectsOf({ ...shell, commands }, project));
  return {
    kind,
    ...(beside && beside !== "edit" && beside !== "change" && { onlyMoves: true }),
    worktrees: [place],
    shell: { ...shell, checks },
    ...(calls.length > 0 && {
      vouch: { calls, cwd: shell.cwd, isAll: kind === "vouch" && !isForeign && isOnlyVouch(shell) },
    }),
  };
}

/** Whether the line is plain `vouch` commands, after any `cd`, that name no other caller and pass no command. */
function isOnlyVouch({ commands, writes, isVariable }: ShellLine): boolean {
  const calls = commands.slice(commands.findIndex(({ words }) => words[0] !== "cd"));
  const isPlain = ([program, ...args]: string[]) =>
    program === "vouch" && !args.some((arg) => /^--(as|agent|session)(=|$)|^--$/.test(arg));
  return !isVariable && writes.length === 0 && calls.every(({ words }) => isPlain(words));
}
