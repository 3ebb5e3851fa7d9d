import { attendSession, ownWork, sessionRules } from "./contract/attendance.ts";
import { setContract } from "./contract/bind.ts";
import { claimedWork, remindOnce } from "./contract/reminder.ts";
import { ledgerHealth } from "./health.ts";
import { watchPaths } from "./proof/paths.ts";

// Apart from operations.ts, so that the smaller bundles can leave them out.

export const contractOperations = { set_contract: setContract };

export const sessionOperations = {
  attend_session: attendSession,
  session_rules: sessionRules,
  own_work: ownWork,
  claimed_work: claimedWork,
  remind_once: remindOnce,
  watch_paths: watchPaths,
  ledger_health: ledgerHealth,
};
