// Commands that set a project up and change the ledger's settings.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { renderInit, renderSetting, renderSettings } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  init: command({
    operation: "init",
    usage: "",
    example: "vouch init",
    flags: { "--preset NAME": "preset" },
    render: renderInit,
  }),
  "config get": command({
    operation: "get_config",
    usage: "[KEY]",
    example: "vouch config get policy.lease",
    args: ["key"],
    render: renderSettings,
  }),
  "config set": command({
    operation: "set_config",
    usage: "KEY VALUE",
    example: "vouch config set gates.require_proof true",
    args: ["key", "value"],
    render: renderSetting,
  }),
};
