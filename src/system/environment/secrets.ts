import { join, resolve } from "node:path";
import { parse } from "dotenv";
import { textOf } from "../../core/input/decode.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { SecretMask } from "../../core/secrets/secrets.ts";
import { secretsIn } from "../../core/secrets/variables.ts";
import { readUpTo, textOrEmpty, unlessDiskFails } from "../files/files.ts";
import type { Environment } from "./environment.ts";
import { environmentFiles } from "./environment-files.ts";

export type { SecretMask };

/** The filter that knows the secrets in these variables, and in the environment files of the checkout at `root`. */
export function secretMask(env: Environment, root?: string): SecretMask {
  const inFiles = () =>
    root === undefined ? [] : withMainWorktree(root).flatMap(environmentFiles).flatMap(secretsInFile);
  return new SecretMask(() => new Map([...inFiles(), ...secretsIn(env)]));
}

function secretsInFile(file: string): [string, string][] {
  const bytes = unlessDiskFails(() => readUpTo(file, LIMITS.inputFileBytes));
  const text = bytes ? (textOf(bytes) ?? bytes.toString()) : "";
  // To dotenv a `#` begins a comment even within a word. To a shell it does not.
  const toShell = [...text.matchAll(/^\s*(?:export\s+)?(\w+)=([^\s"'#]+#\S*)/gm)].map(([, name, value]) => [
    name,
    value,
  ]);
  return [parse(text), Object.fromEntries(toShell)].flatMap((variables) => secretsIn(variables, { isFile: true }));
}

/** A linked worktree lacks the ignored files of the main one, and whoever works there can read those. */
function withMainWorktree(root: string): string[] {
  const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(textOrEmpty(join(root, ".git")))?.[1];
  return main === undefined ? [root] : [root, resolve(root, main)];
}
