import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { systemCode } from "../../core/errors/errors.ts";
import { unlessDiskFails } from "../files/files.ts";

export interface Process {
  pid: number;
  /** With `pid`, it names one process for good. Empty where there is no /proc. */
  started: string;
  /** Where that id means anything: a container may share the folder and not the processes. */
  realm: string;
}

const realm = () => `${hostname()} ${unlessDiskFails(() => readlinkSync("/proc/self/ns/pid"))}`;

export function statusOf(pid: number): { parent: number; started: string } | undefined {
  const stat = unlessDiskFails(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The fields follow the program's name, which may hold anything.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields && fields[0] !== "Z" ? { parent: Number(fields[1]), started: fields[19] ?? "" } : undefined;
}

export const processWith = (pid: number): Process => ({ pid, started: statusOf(pid)?.started ?? "", realm: realm() });

/** True only where that is certain. */
export function isGone({ pid, started, realm: where }: Process): boolean {
  if (where !== realm()) return false;
  if (started !== "") return statusOf(pid)?.started !== started;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return systemCode(error) === "ESRCH";
  }
}
