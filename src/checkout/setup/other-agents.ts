import { HARNESSES, HOOKED_HARNESSES } from "../../harnesses/index.ts";
import type { Checkout } from "../repository/repository.ts";
import { HarnessSettings } from "./harness-settings.ts";
import { addInstructions, hasInstructions, INSTRUCTIONS_FILE, removeInstructions } from "./instructions.ts";
import { ServerSettings, serverTail } from "./server-settings.ts";
import type { OpenFile } from "./settings-file.ts";
import { commandLine } from "./vouch-command.ts";

// Sets up the agents that Vouch has no hooks for.

const SERVERS_FILE = ".mcp.json";

export const serverOfOthers = (open: OpenFile) => new ServerSettings(open(SERVERS_FILE), { serversKey: "mcpServers" });

/** The harness whose own settings hold the same entry. One entry that names no harness then serves both. */
async function sharerIn(checkout: Checkout, open: OpenFile): Promise<HarnessSettings | undefined> {
  for (const harness of HOOKED_HARNESSES)
    if ((await HARNESSES[harness].loadSetup()).setup.serversFile === SERVERS_FILE)
      return HarnessSettings.load(checkout, harness, open);
  return undefined;
}

export async function setUpOthers(checkout: Checkout, open: OpenFile, program: string[], remove: boolean) {
  const [page, sharer] = [open(INSTRUCTIONS_FILE), await sharerIn(checkout, open)];
  const server = serverOfOthers(open);
  const shared = sharer?.server.entry;

  function addServer(): string[] {
    if (!shared?.program || shared.isShared) return server.add(program);
    server.point([...program, ...serverTail()]);
    return ["opened the MCP server vouch to any agent"];
  }

  function removeServer(): string[] {
    const own = server.entry?.program;
    if (!own || !hasInstructions(page)) return [];
    if (!sharer?.guardsToolCalls) return server.remove();
    server.point([...own, ...serverTail(sharer.harness)]);
    return [`left the MCP server vouch to ${sharer.harness}`];
  }

  const serverEdits = remove ? removeServer() : addServer();
  return {
    edits: [
      { file: page, edits: remove ? removeInstructions(page) : addInstructions(page) },
      { file: server.file, edits: serverEdits },
    ],
    // An entry that was left to the harness is still Vouch's own.
    server: sharer?.server.entry?.program ? sharer.server : server,
    steps: [
      `If your agent does not read ${SERVERS_FILE}, add this MCP server to its settings: ${commandLine([...program, ...serverTail()])}`,
    ],
  };
}
