import type { AnyCommand } from "../command.ts";

export const IMPORT_COMMANDS: Record<string, AnyCommand> = {};
