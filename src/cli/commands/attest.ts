import type { AnyCommand } from "../command.ts";

export const ATTEST_COMMANDS: Record<string, AnyCommand> = {};
