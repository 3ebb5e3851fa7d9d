import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { systemCode } from "../../core/errors/errors.ts";
import { unlessDiskFails } from "../files/files.ts";

export interface ProcessIdentity {
  pid: number;
  /** The start time, which tells this process from a later one with the same `pid`. It is empty without /proc. */
  started: string;
  /** The host and pid namespace in which `pid` is valid. A container may share files without sharing processes. */
  realm: string;
}

const realm = () => `${hostname()} ${unlessDiskFails(() => readlinkSync("/proc/self/ns/pid"))}`;

export function processStatus(pid: number): { parent: number; started: string } | undefined {
  const stat = unlessDiskFails(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The fields come after the program's name, which may itself contain spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields && fields[0] !== "Z" ? { parent: Number(fields[1]), started: fields[19] ?? "" } : undefined;
}

export const identifyProcess = (pid: number): ProcessIdentity => ({
  pid,
  started: processStatus(pid)?.started ?? "",
  realm: realm(),
});

/** Returns true only if the process has certainly ended. */
export function isGone({ pid, started, realm: where }: ProcessIdentity): boolean {
  if (where !== realm()) return false;
  if (started !== "") return processStatus(pid)?.started !== started;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}
