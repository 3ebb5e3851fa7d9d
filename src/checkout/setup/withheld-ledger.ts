import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { HookedHarness } from "../../harnesses/index.ts";
import type { Checkout } from "../repository/repository.ts";
import { readConnection } from "../workspace/connection.ts";
import { HarnessSettings } from "./harness-settings.ts";

/**
 * For an MCP server that has no VOUCH_URL, and that no hook has told whether its harness has one. If the harness's
 * settings hide it, a clone that has used it is refused, and any other is warned.
 */
export async function withheldLedgerNotices(checkout: Checkout, harness: HookedHarness): Promise<Notice[]> {
  const isWithheld = await HarnessSettings.load(checkout, harness)
    .then(({ server }) => server.withheld.includes("VOUCH_URL"))
    // The harness would not have started a server from settings that cannot be read.
    .catch(() => false);
  if (!isWithheld) return [];
  const message = `The settings of ${harness} do not pass VOUCH_URL to this server`;
  const next = `vouch setup ${harness}`;
  const connection = readConnection(checkout);
  if (connection && connection.url === undefined)
    throw new VouchError(
      "invalid_config",
      `${message}, and this clone has used it.`,
      `Run ${next}, and start ${harness} again.`,
    );
  return [
    { code: "WITHHELD_VARIABLES", message: `${message}, so it uses this clone's ledger even if that is set.`, next },
  ];
}
