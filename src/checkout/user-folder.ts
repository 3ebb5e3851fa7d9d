import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "./git.ts";

/** Where what is the user's own, and no project's, is kept. */
export const userFolder = (env: Environment): string =>
  join(env.XDG_CONFIG_HOME || join(env.HOME ?? homedir(), ".config"), "vouch");
