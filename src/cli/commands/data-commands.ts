import type { AnyCommand } from "../command.ts";
import { ATTEST_COMMANDS } from "./attest.ts";
import { IMPORT_COMMANDS } from "./import.ts";
import { TRANSFER_COMMANDS } from "./transfer.ts";

export const DATA_COMMANDS: Record<string, AnyCommand> = {
  ...IMPORT_COMMANDS,
  ...TRANSFER_COMMANDS,
  ...ATTEST_COMMANDS,
};
