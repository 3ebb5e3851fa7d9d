import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { textOf } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { isEnvironmentFile } from "../../core/secrets/credential-files.ts";
import { SecretMask } from "../../core/secrets/secrets.ts";
import { secretsIn } from "../../core/secrets/variables.ts";
import { readUpTo, unlessDiskFails } from "../files/files.ts";
import type { Environment } from "./environment.ts";

export type { SecretMask };

/** The filter that knows the secrets in these variables, and in the environment files of the checkout at `root`. */
export function secretMask(env: Environment, root?: string): SecretMask {
  const inFiles = () => (root === undefined ? [] : environmentFiles(root).flatMap(secretsInFile));
  return new SecretMask(() => new Map([...inFiles(), ...secretsIn(env)]));
}

function secretsInFile(file: string): [string, string][] {
  const bytes = unlessDiskFails(() => readUpTo(file, LIMITS.inputFileBytes));
  return bytes ? secretsIn(parse(textOf(bytes) ?? bytes), { isFile: true }) : [];
}

const NOT_THE_PROJECTS =
  /^(\.(?!devcontainer|config|docker|envs|vercel)|(node_modules|vendor|target|venv|__pycache__)$)/;

/** Searches the nearest folders first, since it stops at a limit. Git is not asked, as these files are mostly ignored. */
function environmentFiles(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[root], []];
  for (const folder of folders) {
    for (const entry of unlessDiskFails(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (!entry.isDirectory()) {
        if (isEnvironmentFile(entry.name)) files.push(join(folder, entry.name));
      } else if (folders.length < LIMITS.environmentFolders && !NOT_THE_PROJECTS.test(entry.name)) {
        folders.push(join(folder, entry.name));
      }
    }
  }
  // A password manager may serve one as a pipe, which would wait for its user.
  return files.filter((file) => unlessDiskFails(() => statSync(file).isFile()));
}
