// What the environment's variables tell: the user's folders, and which values are secrets.

import { homedir } from "node:os";
import { join } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Windows sets no HOME, and nor do some services. */
export const homeOf = (env: Environment): string => env.HOME || homedir();

export const configHome = (env: Environment): string => env.XDG_CONFIG_HOME || join(homeOf(env), ".config");

/** Where what is the user's own, and no project's, is kept. */
export const userFolder = (env: Environment): string => join(configHome(env), "vouch");
