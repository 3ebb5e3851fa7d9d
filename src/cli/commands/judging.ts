import { type AnyCommand, command } from "../command.ts";
import { renderSpending } from "../render/judging.ts";
import { SPACE } from "./shared-flags.ts";

export const JUDGING_COMMANDS: Record<string, AnyCommand> = {
  "review spend": command({
    operation: "review_spend",
    usage: "",
    example: "vouch review spend",
    flags: SPACE,
    render: renderSpending,
  }),
};
