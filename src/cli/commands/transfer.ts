import type { AnyCommand } from "../command.ts";

export const TRANSFER_COMMANDS: Record<string, AnyCommand> = {};
