import { win32 } from "node:path";
import which from "which";
import { type Environment, withUpperCasePath } from "../environment/environment.ts";

/**
 * Finds a program on the PATH alone. Windows looks in the working folder first, so a change could bring its own `git.exe`
 * or `npm.cmd`.
 */
export function programOnPath(name: string, env: Environment): string | undefined {
  if (/[\\/]/.test(name)) return name;
  const folders = withUpperCasePath(env).PATH?.replaceAll('"', "").split(";") ?? [];
  for (const folder of folders.filter(win32.isAbsolute)) {
    const found = which.sync(win32.join(folder, name), { nothrow: true });
    if (found) return found;
  }
  return undefined;
}
