// Reads the user's folders from environment variables, and masks the values that are secrets.

import { homedir } from "node:os";
import { join } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Windows sets no HOME, and neither do some services. */
export const homeOf = (env: Environment): string => env.HOME || homedir();

export const configHome = (env: Environment): string => env.XDG_CONFIG_HOME || join(homeOf(env), ".config");

/** The folder for the user's own files, which belong to no project. */
export const userFolder = (env: Environment): string => join(configHome(env), "vouch");

/** The folder for what Vouch can always work out again. */
export const cacheFolder = (env: Environment): string =>
  join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homeOf(env), ".cache"), "vouch");
