// Commands that connect a harness and report on its sessions.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { renderStatus } from "../proof/render.ts";
import { renderCoaching, renderDiagnosis, renderSetUp } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  setup: command({
    operation: "setup_harness",
    usage: "[HARNESS]",
    example: "vouch setup claude",
    args: ["harness"],
    flags: { "--remove": "remove" },
    render: renderSetUp,
  }),
  doctor: command({
    operation: "doctor",
    usage: "",
    example: "vouch doctor",
    render: renderDiagnosis,
    isYes: ({ ok }) => ok,
  }),
  contract: command({
    operation: "set_contract",
    usage: "",
    example: "vouch contract --operation uninstall --target /opt/example",
    flags: {
      "--mode MODE": "mode",
      "--operation KIND": "operation",
      "--cwd, --folder PATH": "cwd",
      "--check NAME": "checks",
      "--target PATH": "targets",
      "--task ID": "task",
    },
    render: renderStatus,
  }),
  verify: command({
    operation: "verify_check",
    usage: "CHECK",
    example: "vouch verify application --absent /opt/example",
    args: ["check"],
    flags: {
      "--tool-call CALL": "tool_call",
      "--absent PATH": "absent",
      "--present PATH": "present",
      "--check CHECK": "check",
      "--task ID": "task",
    },
    render: renderStatus,
    isYes: ({ passed }) => passed,
  }),
  coach: command({
    operation: "coach",
    usage: "[TASK]",
    example: "vouch coach T-1",
    args: ["task"],
    flags: { "--mine": "mine" },
    render: renderCoaching,
  }),
};
