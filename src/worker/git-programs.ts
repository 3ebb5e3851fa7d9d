// A landing runs git in the person's checkout. Its hooks, filters and merge drivers may be scripts there, and so an agent's code.

import { devNull } from "node:os";
import type { Environment } from "../system/environment/environment.ts";
import { askGit, type GitCall } from "../system/git/git.ts";
import { confined } from "../system/process/confinement.ts";
import { shellWord } from "../util/text/text.ts";

const PROGRAMS = String.raw`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$`;

/**
 * The variables with which git, though it runs outside, starts no hook and no merge driver, and starts its filters in
 * the sandbox that this is called in. A driver would have to write in the checkout, so its file counts as a conflict.
 */
export async function confiningGitPrograms(call: GitCall): Promise<Environment> {
  const listed = (await askGit(["config", "--null", "--get-regexp", PROGRAMS], call)) ?? "";
  const programs = new Map([...listed.matchAll(/([^\n\0]+)\n([^\0]*)/g)].map(([, key = "", line = ""]) => [key, line]));
  const settings = [
    ["core.hooksPath", devNull],
    ...[...programs].map(([key, line]) => [key, key.startsWith("merge.") ? "false" : line && filter(key, line, call)]),
  ];
  const before = Number(call.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", `${before + settings.length}`],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${before + index}`, key],
      [`GIT_CONFIG_VALUE_${before + index}`, value],
    ]),
  ]);
}

function filter(key: string, line: string, { env }: GitCall): string {
  const takesPath = !key.endsWith(".process");
  // Git quotes the path for one shell, so it goes to the second as an argument.
  const script = takesPath ? line.replace(/%[%f]/g, (mark) => (mark === "%f" ? '"$1"' : "%")) : line;
  const inside = confined({ argv: ["sh", "-c", script, "sh"], env });
  const dropped = Object.keys(env).flatMap((name) => (name in inside.env ? [] : ["-u", name]));
  const set = Object.entries(inside.env).flatMap(([name, value]) => (value === env[name] ? [] : `${name}=${value}`));
  const command = ["env", ...dropped, ...set, ...inside.argv].map(shellWord).join(" ");
  return takesPath ? `${command.replaceAll("%", "%%")} %f` : command;
}
