import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { join as joinWords } from "shlex";
import which from "which";
import { decodeLoosely } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { DetectedCommand, ProjectFolder } from "../../ecosystems/interface/detector.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { readBytes, unlessDiskFails } from "../../system/files/files.ts";

const CHECK_NAMES = ["tests", "lint", "types"] as const;

export interface FoundCheck extends DetectedCommand {
  name: string;
  /** The programs that it needs and that are not installed. */
  missing: string[];
}

export interface Detected {
  checks: FoundCheck[];
  /** The test commands of the project's other ecosystems. */
  otherSuites: FoundCheck[];
}

export function folderOnDisk(root: string, env: Environment): ProjectFolder {
  const exists = (name: string) => existsSync(join(root, name));
  return {
    has: (...names) => names.some(exists),
    read: (...names) =>
      names
        .filter(exists)
        .map((name) => decodeLoosely(readBytes(join(root, name), LIMITS.inputFileBytes)))
        .join("\n"),
    list: (name) => unlessDiskFails(() => readdirSync(join(root, name))) ?? [],
    isInstalled: (program) =>
      which.sync(program.includes("/") ? join(root, program) : program, {
        path: env.PATH,
        nothrow: true,
      }) !== null,
  };
}

/**
 * The project's test, lint and type-check commands. Where several ecosystems offer one, a guess comes last, and then one
 * whose programs are missing. Otherwise the first in the registry wins.
 */
export async function detectChecksIn(folder: ProjectFolder): Promise<Detected> {
  const detectors = await Promise.all(ECOSYSTEMS.flatMap(({ loadDetector }) => loadDetector?.() ?? []));
  const offers = detectors.map(({ detect }) => detect(folder));
  const ranked = CHECK_NAMES.map((name) => {
    const found = offers.flatMap(({ [name]: offer }): FoundCheck[] => {
      if (!offer) return [];
      const command = typeof offer === "string" ? { run: offer } : offer;
      const { run, needs = (typeof run === "string" ? run.split(" ") : run).slice(0, 1) } = command;
      return [{ ...command, name, missing: needs.filter((program) => !folder.isInstalled(program)) }];
    });
    const rank = ({ isGuess, missing }: FoundCheck) => 2 * Number(isGuess ?? false) + Number(missing.length > 0);
    return found.sort((a, b) => rank(a) - rank(b));
  });
  const best = ranked.flatMap((found) => found.slice(0, 1));
  const isRunByAnother = (check: FoundCheck) =>
    check.name !== "tests" &&
    best.some(({ includes, missing }) => missing.length === 0 && includes?.some((sort) => sort === check.name));
  return {
    checks: best.filter((check) => !isRunByAnother(check)),
    otherSuites: (ranked[0] ?? []).slice(1).filter(({ isGuess }) => !isGuess),
  };
}

export const commandLineOf = ({ run }: FoundCheck): string => (typeof run === "string" ? run : joinWords(run));

const tomlValue = (value: string | string[]) =>
  typeof value === "string" ? JSON.stringify(value) : `[${value.map((item) => JSON.stringify(item)).join(", ")}]`;

/** The check as vouch.toml would declare it. */
export function tableOf({ name, run, report, outputs }: FoundCheck): string {
  const keys = {
    run,
    kind: name === "tests" ? "tests" : "command",
    ...(report && { report }),
    ...(outputs && { outputs }),
  };
  return `\n[checks.${name}]\n${Object.entries(keys)
    .map(([key, value]) => `${key} = ${tomlValue(value)}\n`)
    .join("")}`;
}
