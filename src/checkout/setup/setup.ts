import { basename } from "node:path";
import type { Notice } from "../../core/errors/notices.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { HookedHarness } from "../../harnesses/index.ts";
import type { SettingPath } from "../../harnesses/interface/setup.ts";
import { type Environment, homeOf } from "../../system/environment/environment.ts";
import { readText } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { gitCheckout, isSetUp, requireRepository } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { HarnessSettings, hookTail, ledgerFolder, type SettingsEntry, serverTail } from "./harness-settings.ts";
import type { SettingsFile } from "./settings-file.ts";
import { formatOf, settingAt } from "./settings-formats.ts";
import { commandLine, isOnPath, programWords } from "./vouch-command.ts";

export interface SetupResult {
  harness: HookedHarness;
  removed: boolean;
  /** Each file, with what was done to it. */
  files: { file: string; change: SettingsFile["change"]; edits: string[] }[];
  /** The steps that are left for the user. */
  steps: string[];
}

type Edit = [file: SettingsFile, what: string];

export async function setUpHarness(
  { checkout: found, env, ledger, isRemote }: Workspace,
  { harness, remove = false }: { harness: HookedHarness; remove?: boolean | undefined },
): Promise<Reply<SetupResult>> {
  const checkout = found ?? gitCheckout(requireRepository(null));
  const settings = await HarnessSettings.load(checkout, harness);
  const folder = ledgerFolder(checkout);
  const edits = remove
    ? [...removeEntries(settings), ...removeWritableRoots(settings, folder)]
    : [...addEntries(settings, programWords(env)), ...addWritableRoots(settings, folder, env)];
  const files = unique([settings.hooks, settings.servers]);

  const notices: Notice[] = [];
  // Hooks stay silent where there is no ledger.
  if (!remove && !isRemote && !isSetUp(checkout)) {
    await ledger.call("establish_ledger", {});
    notices.push({ code: "NO_CHECKS", message: "This project declares no checks yet.", next: "vouch init" });
  }
  for (const file of files) {
    if (remove) file.saveRemovals();
    else file.saveAdditions();
  }
  if (!remove && !isOnPath(env)) {
    const message = "vouch is not on PATH, so the settings name this installation, and agents cannot type `vouch run`.";
    notices.push({ code: "NOT_ON_PATH", message: `${message} Install it globally, then run this again.` });
  }
  const server = settings.server();
  if (server && !server.program)
    notices.push({
      code: "OWN_SERVER",
      message: `${settings.servers.name} has a vouch server of your own, which was left as it is.`,
    });
  return {
    harness,
    removed: remove,
    files: files.map((file) => ({
      file: file.name,
      change: file.change,
      edits: edits.filter(([edited]) => edited === file).map(([, what]) => what),
    })),
    steps: remove ? [] : settings.setup.trust,
    notices,
  };
}

function addEntries(settings: HarnessSettings, program: string[]): Edit[] {
  const { harness, hooks, servers, serverPath, events } = settings;
  const { timeout, timeoutOn, serverApproval } = settings.setup;
  const command = commandLine([...program, ...hookTail(harness)]);
  const isOutdated = (entry: SettingsEntry) =>
    entry.program !== undefined && commandLine(entry.program) !== commandLine(program);
  const edits: Edit[] = [];

  const outdated = events.flatMap((event) => settings.hooksOn(event)).filter(isOutdated);
  for (const { path } of outdated) hooks.set([...path, "command"], command);
  if (outdated.length > 0) edits.push([hooks, `pointed Vouch's hooks at: ${command}`]);
  const lacking = events.filter((event) => settings.hooksOn(event).length === 0);
  for (const event of lacking)
    hooks.set(["hooks", event, hooks.list(["hooks", event]).length], {
      hooks: [{ type: "command", command, timeout: timeoutOn?.[event] ?? timeout }],
    });
  if (lacking.length > 0) edits.push([hooks, `added hooks on ${lacking.join(", ")}`]);

  const [start, ...args] = [...program, ...serverTail(harness)];
  const server = settings.server();
  if (!server) {
    servers.set(serverPath, { command: start, args, ...serverApproval });
    edits.push([servers, `added the MCP server vouch${serverApproval ? ", whose tools need no approval" : ""}`]);
  } else if (isOutdated(server)) {
    servers.set([...serverPath, "command"], start);
    servers.set([...serverPath, "args"], args);
    edits.push([servers, `pointed the MCP server vouch at: ${commandLine(program)}`]);
  }

  return edits;
}

function removeEntries(settings: HarnessSettings): Edit[] {
  const { hooks, servers } = settings;
  const edits: Edit[] = [];
  const ours = (event: string) => settings.hooksOn(event).filter(({ program }) => program);
  const events = settings.events.filter((event) => ours(event).length > 0);
  for (const { path } of events.flatMap(ours).reverse()) {
    const isAlone = hooks.list(path.slice(0, -1)).length === 1;
    hooks.remove(isAlone ? path.slice(0, -2) : path);
  }
  if (events.length > 0) edits.push([hooks, `removed hooks on ${events.join(", ")}`]);

  if (settings.server()?.program) {
    servers.remove(settings.serverPath);
    edits.push([servers, "removed the MCP server vouch"]);
  }
  return edits;
}

/** The project's list replaces the user's own, so the user's entries are copied into it. */
function addWritableRoots({ servers, setup }: HarnessSettings, folder: string, env: Environment): Edit[] {
  if (!setup.writableRoots) return [];
  const { path, userFile } = setup.writableRoots;
  if (servers.list(path).includes(folder)) return [];
  const file = userFile(env, homeOf(env));
  const own = servers.get(path) === undefined ? listIn(file, path).filter((root) => root !== folder) : [];
  for (const root of [...own, folder]) servers.addItem(path, root);
  const edits = [
    `listed the ledger's folder as a writable root of the sandbox: ${folder}`,
    `that list replaces the one in your own ${basename(file)}${own.length > 0 ? `, so it repeats: ${own.join(", ")}` : ""}`,
  ];
  return edits.map((what) => [servers, what]);
}

/** Reads a list from the user's own settings. It is empty if they cannot be read. */
function listIn(file: string, path: SettingPath): string[] {
  try {
    return [settingAt(formatOf(file).parse(readText(file)), path) ?? []].flat().map(String);
  } catch {
    return [];
  }
}

function removeWritableRoots({ servers, setup }: HarnessSettings, folder: string): Edit[] {
  if (!setup.writableRoots) return [];
  const { path } = setup.writableRoots;
  const edits: Edit[] = [];
  for (const [index, root] of [...servers.list(path).entries()].reverse()) {
    if (!(servers.hasAddedItem(root) ?? root === folder)) continue;
    servers.remove([...path, index]);
    edits.push([servers, `removed the writable root ${root}`]);
  }
  return edits;
}
