import { basename } from "node:path";
import type { SettingPath } from "../../harnesses/interface/setup.ts";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { readText } from "../../system/files/files.ts";
import type { HarnessSettings } from "./harness-settings.ts";
import { formatOf, settingAt } from "./settings-formats.ts";

// Lets commands in a harness's own sandbox write to the ledger's folder.

/** The project's list replaces the user's own, so the user's entries are copied into it. */
export function addWritableRoots(
  { server: { file: servers }, setup }: HarnessSettings,
  folder: string,
  env: Environment,
): string[] {
  if (!setup.writableRoots) return [];
  const { path, userFile } = setup.writableRoots;
  if (servers.list(path).includes(folder)) return [];
  const file = userFile(env, homeOf(env));
  const own = servers.get(path) === undefined ? listIn(file, path).filter((root) => root !== folder) : [];
  for (const root of [...own, folder]) servers.addItem(path, root);
  return [
    `listed the ledger's folder as a writable root of the sandbox: ${folder}`,
    `that list replaces the one in your own ${basename(file)}${own.length > 0 ? `, so it repeats: ${own.join(", ")}` : ""}`,
  ];
}

/** Reads a list from the user's own settings. It is empty if they cannot be read. */
function listIn(file: string, path: SettingPath): string[] {
  try {
    return [settingAt(formatOf(file).parse(readText(file)), path) ?? []].flat().map(String);
  } catch {
    return [];
  }
}

export function removeWritableRoots({ server: { file: servers }, setup }: HarnessSettings, folder: string): string[] {
  if (!setup.writableRoots) return [];
  const { path } = setup.writableRoots;
  const edits: string[] = [];
  for (const [index, root] of [...servers.list(path).entries()].reverse()) {
    if (!(servers.hasAddedItem(root) ?? root === folder)) continue;
    servers.remove([...path, index]);
    edits.push(`removed the writable root ${root}`);
  }
  return edits;
}
