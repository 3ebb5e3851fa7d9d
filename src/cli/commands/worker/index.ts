// The command that starts a worker.

import { isHandedOff } from "../../../core/task/task.ts";
import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { SPACE } from "../../command-spec/shared-flags.ts";
import { workerControls } from "./controls.ts";
import { renderWorker } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  worker: command({
    operation: "run_worker",
    usage: "[-- ARGUMENTS]",
    example: "vouch worker --harness codex --jobs 2",
    rest: "args",
    flags: {
      "--harness HARNESS": "harness",
      "--model MODEL": "model",
      "-j, --jobs N": "jobs",
      "--land": "land",
      "--retries N": "retries",
      "--max-tasks N": "max_tasks",
      "--timeout DURATION": "timeout",
      "-l, --label NAME": "labels",
      "--writable PATH": "writable",
      "--no-sandbox": "no_sandbox",
      ...SPACE,
    },
    presets: { "--once": { input: { max_tasks: 1 }, help: "Stop after one task" } },
    controls: workerControls,
    render: renderWorker,
    isYes: ({ items, stopped, landing }) =>
      stopped === null && items.every(({ outcome }) => isHandedOff(outcome)) && !landing?.waiting.length,
  }),
};
