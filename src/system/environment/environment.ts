// Reads the user's folders from environment variables, and masks the values that are secrets.

import { homedir } from "node:os";
import { join } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

export const isWindows = process.platform === "win32";

/** Windows calls it `Path`. Only `process.env` ignores the case of a name, and a copy of it does not. */
export function withUpperCasePath(env: Environment): Environment {
  if (!isWindows) return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [/^path$/i.test(name) ? "PATH" : name, value]));
}

/** Windows sets no HOME, and neither do some services. */
export const homeOf = (env: Environment): string => env.HOME || homedir();

export const configHome = (env: Environment): string => env.XDG_CONFIG_HOME || join(homeOf(env), ".config");

/** The folder for the user's own files, which belong to no project. */
export const userFolder = (env: Environment): string => join(configHome(env), "vouch");

/** The folder for what Vouch can always work out again. */
export const cacheFolder = (env: Environment): string =>
  join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homeOf(env), ".cache"), "vouch");

/** The environment for a program that Vouch starts, which may run an agent's code. */
export const withoutCredentials = ({
  VOUCH_TOKEN: _token,
  VOUCH_SIGNING_KEY: _key,
  ...env
}: Environment): Environment => env;

/** Finds the system's own tools first, since a folder on the user's PATH may be one that an agent can write to. */
export const systemTools = (): Environment => ({ PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` });
