import { LIMITS } from "../../core/limits.ts";
import { projectFacts } from "../facts/project.ts";
import type { Environment } from "../git.ts";
import { type Checkout, worktreeAt } from "../locate.ts";
import { isSameCommand, wordsOf } from "../project/recognise.ts";
import type { KnownCall } from "./call.ts";
import { effectsOf, gravest } from "./effects.ts";
import type { Action } from "./event.ts";
import { readShellLine } from "./shell.ts";

/** What a shell line does, and in which worktree. */
export async function knowShell(
  { line, cwd }: Action & { type: "shell" },
  here: Checkout,
  env: Environment,
): Promise<Pick<KnownCall, "kind" | "places" | "shell">> {
  if (line.length > LIMITS.shellLineLength) return { kind: "change", places: [here] };
  const shell = readShellLine(line, cwd, env.HOME);
  const place = worktreeAt(here, shell.cwd) ?? here;
  // A vouch.toml that cannot be read is reported where it matters, not on every command.
  const facts = await projectFacts({ checkout: place }).catch(() => undefined);
  const declared = facts?.declared.flatMap(({ declaration: { fields } }) => (fields.run ? [wordsOf(fields.run)] : []));
  const effects = effectsOf(shell, (argv) => declared?.some((words) => isSameCommand(words, argv)) ?? false);
  return { kind: gravest(effects), places: [place], shell: { ...shell, hasCheck: effects.includes("check") } };
}
