import { type AnyCommand, command } from "../command.ts";
import { renderJudges, renderSpending } from "../render/judging.ts";
import { SPACE } from "./shared-flags.ts";

export const JUDGING_COMMANDS: Record<string, AnyCommand> = {
  "review judges": command({
    operation: "review_judges",
    usage: "",
    example: "vouch review judges",
    flags: SPACE,
    render: renderJudges,
  }),
  "review spend": command({
    operation: "review_spend",
    usage: "",
    example: "vouch review spend",
    flags: SPACE,
    render: renderSpending,
  }),
};
