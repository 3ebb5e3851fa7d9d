import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import type { SecretMask } from "../../core/secrets/secrets.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { pathFrom, pathWithin } from "../../system/files/files.ts";
import { packageFolder } from "../../system/files/package-folder.ts";
import { keepPrivate } from "../../system/files/private-folder.ts";

/** Where a project keeps what review reads and writes. Paths are from `root`, with forward slashes. */
export interface Layout {
  root: string;
  /** Says with whom the state is shared. */
  gitFolder: string | undefined;
  /** Where the caller's own paths start. */
  cwd: string;
  gates: string;
  /** The folder of the project's own instructions for the steps of an editing workflow. */
  steps: string;
  /** Whether the gates that come with Vouch count too. */
  hasBuiltIn: boolean;
  state: string;
  /** The folder of a Commonplace knowledge base's instructions, if this is one. */
  commonplace: string | null;
  /** What is read of the project is masked, since it goes to a model and into the records of runs. */
  secrets: SecretMask;
}

export const GATES = "review-gates";
export const STEPS = "review-steps";
/** The gates and instructions that come with Vouch. */
export const builtInFolder = (of: "gates" | "steps"): string => packageFolder(of === "gates" ? GATES : STEPS);

/** The folder `name` of the state, which git is told to ignore. */
export function stateFolder({ root, state, gitFolder }: Layout, name: "results" | "runs" | "packets"): string {
  const folder = join(root, state, name);
  keepPrivate(folder, gitFolder);
  if (!existsSync(join(folder, ".gitignore"))) writeAtomically(join(folder, ".gitignore"), "*\n");
  return folder;
}

/** A path that the caller gave, as one from the root. It need not exist. Vouch's own hints give paths from the root. */
export function givenPath(layout: Layout, given: string): string {
  const [near, far] = [resolve(layout.cwd, given), resolve(layout.root, given)];
  const absolute = [near, far].find(existsSync) ?? [near, far].find((path) => existsSync(dirname(path))) ?? near;
  const path = pathWithin(layout.root, existsSync(absolute) ? realpathSync.native(absolute) : absolute);
  if (path !== undefined) return path;
  throw new VouchError(
    "invalid_input",
    `${given} is outside ${layout.root}.`,
    "Go to its folder, and run the command there.",
  );
}

/** A path from the root, as the caller would type it. */
export const callersPath = ({ root, cwd }: Layout, path: string): string =>
  pathFrom(cwd, join(root, path)).replace(/^-/, "./-") || ".";
