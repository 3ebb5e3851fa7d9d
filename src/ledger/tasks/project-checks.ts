// What the ledger knows of the project's checks. It reads no vouch.toml, so it keeps what checkouts last reported.

import { VouchError } from "../../core/errors/errors.ts";
import type { ProjectChecks } from "../../core/measurement/task-facts.ts";
import { didYouMean, nearest, quoted, someOf } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { knownChecks, projectChecksKey, saveSetting } from "../context/settings.ts";
import { commandChecks } from "./tasks.ts";

/**
 * Keeps the names that a checkout declares. One that declares none may only lack vouch.toml, so it erases what is known
 * only with `mayErase`.
 */
export async function learnChecks(
  { db, settings }: Context,
  space: string,
  project: ProjectChecks | undefined,
  { mayErase = false } = {},
): Promise<void> {
  if (!project) return;
  const [key, names] = [projectChecksKey(space), project.declared.map(({ name }) => name)];
  const known = settings[key];
  if (known && (known.join() === names.join() || (names.length === 0 && !mayErase))) return;
  settings[key] = names;
  await saveSetting(db, key, names);
}

/**
 * Says which of the names the project does not declare. Without a checkout, a probable misspelling is refused: nobody
 * there reads vouch.toml, and the check would never run.
 */
export function examineCheckNames(
  context: Context,
  space: string,
  names: readonly string[],
  project: ProjectChecks | undefined,
): void {
  const declared = project?.declared.map(({ name }) => name) ?? knownChecks(context.settings, space);
  for (const check of commandChecks(names)) {
    if (declared?.includes(check)) continue;
    if (!declared) {
      const message = `The project's checks are not known yet, so ${quoted(check)} may not be one of them.`;
      context.tell("UNDECLARED_CHECK", message);
    } else if (project) {
      const advice = didYouMean(check, declared, `Its holder will supply one: vouch run ${check} -- COMMAND`);
      context.tell("UNDECLARED_CHECK", `vouch.toml has no command for the check "${check}". ${advice}`);
    } else if (nearest(check, declared) !== undefined) {
      const hint = `${didYouMean(check, declared)} The project declares ${someOf(declared)}.`;
      throw new VouchError("invalid_input", `The project has no check ${quoted(check)}.`, hint, {
        details: { hint_is_general: true },
      });
    } else {
      const own = someOf(declared) || "none";
      const message = `The project has no check ${quoted(check)}, so the task's holder has to supply its command.`;
      context.tell("UNDECLARED_CHECK", `${message} The project declares ${own}.`);
    }
  }
}

/** Says which of the project's checks a new task goes without, where its filer may have meant to add to them. */
export function noteLeftOut(context: Context, space: string, names: readonly string[]): void {
  const declared = knownChecks(context.settings, space) ?? [];
  const left = declared.filter((name) => !names.includes(name));
  if (left.length > 0 && commandChecks(names).some((name) => !declared.includes(name)))
    context.tell("UNDECLARED_CHECK", `The task takes only the checks that you named, and not ${someOf(left)}.`);
}

/** Without a checkout, a name that takes the place of a declared check in one edit is taken for a slip. */
export function requireNoSwap(
  context: Context,
  space: string,
  added: readonly string[],
  dropped: readonly string[],
): void {
  const declared = knownChecks(context.settings, space) ?? [];
  const [unknown] = commandChecks(added).filter((name) => !declared.includes(name));
  const lost = dropped.filter((name) => declared.includes(name) && !added.includes(name));
  if (unknown === undefined || lost.length === 0) return;
  throw new VouchError(
    "invalid_input",
    `The project has no check ${quoted(unknown)}, which would take the place of ${someOf(lost)}.`,
    "Correct the name. If you mean it, add the one check first, and drop the other afterwards.",
    { details: { hint_is_general: true } },
  );
}
