// The system's sandbox, in which a program may read the machine and write only where it is told.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmdirSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import which from "which";
import { VouchError } from "../../core/errors/errors.ts";
import type { Environment } from "../environment/environment.ts";
import { unlessDiskFails } from "../files/files.ts";
import { removeFolder } from "../files/remove-folder.ts";
import { type Launchable, runConfined } from "../process/confinement.ts";
import { removeIfKilled } from "../process/watchdog.ts";
import { bubblewrap } from "./bubblewrap.ts";
import type { Policy, SandboxProgram } from "./policy.ts";
import { seatbelt } from "./seatbelt.ts";

const PROGRAMS: Partial<Record<NodeJS.Platform, SandboxProgram>> = { linux: bubblewrap, darwin: seatbelt };

/** These name the sockets of programs that would run a command outside, or sign as the person. */
const WAYS_OUT = /^(SSH_AUTH_SOCK|TMUX|STY|DISPLAY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|VSCODE_IPC_HOOK_CLI)$/;

export interface Sandbox {
  /** Confines every program that `action` starts, git included. An inner call's policy replaces the outer one's. */
  confine<Result>(policy: Policy, action: () => Promise<Result>): Promise<Result>;
}

/** Refuses if this machine has no sandbox that works. */
export function findSandbox(env: Environment): Sandbox {
  const refuse = (why: string, advice = "") =>
    new VouchError(
      "no_sandbox",
      `A worker's agent cannot be confined here: ${why}.`,
      `${advice}To let it run with all your rights: vouch worker --no-sandbox`,
    );
  const program = PROGRAMS[process.platform];
  if (!program) throw refuse("Vouch knows no sandbox for this system");
  const path = which.sync(program.name, { path: env.PATH ?? "", nothrow: true });
  if (!path) throw refuse(`${program.name} was not found`, program.advice);
  const { status, stderr } = spawnSync(path, [...program.trial, "/bin/sh", "-c", ":"], { env: {}, encoding: "utf8" });
  if (status !== 0) throw refuse(stderr?.trim().split("\n")[0] || `${program.name} failed`, program.advice);

  return {
    async confine(policy, action) {
      const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "vouch-")));
      const made = policy.reserved
        .filter((folder) => unlessDiskFails(() => mkdirSync(folder, { recursive: true })))
        .reverse();
      // A worker that was just killed may have made them. Its watchdog would remove them, and their rules with them.
      const now = new Date();
      for (const folder of policy.reserved) unlessDiskFails(() => utimesSync(folder, now, now));
      const callOff = removeIfKilled(scratch, made);
      try {
        const temporary = join(scratch, "tmp");
        mkdirSync(temporary);
        const inherited = (from: Environment) => Object.entries(from).filter(([name]) => !WAYS_OUT.test(name));
        const named = inherited(env).flatMap(([, value = ""]) => value.split(delimiter));
        const args = program.args(
          { ...policy, writable: [...policy.writable, temporary], needed: [...policy.needed, ...named] },
          { scratch, env },
        );
        const wrap = (command: Launchable) => ({
          argv: [path, ...args, ...command.argv],
          env: { ...Object.fromEntries(inherited(command.env)), TMPDIR: temporary, TMP: temporary, TEMP: temporary },
        });
        return await runConfined({ wrap, temporary }, action);
      } finally {
        for (const folder of made) unlessDiskFails(() => rmdirSync(folder));
        removeFolder(scratch);
        callOff();
      }
    },
  };
}
