import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode, VouchError } from "../../core/errors/errors.ts";
import { unlessDiskFails, writeAtomically } from "../../system/files/files.ts";
import { isGone, type Process, processWith } from "../../system/process/process-status.ts";

/**
 * Makes this process the one holder of a run, and returns what ends that. Each holder creates the next numbered file,
 * which only one can, so of two that find the last one dead, one wins.
 */
export function hold(run: string): () => void {
  const folder = join(run, "holders");
  mkdirSync(folder, { recursive: true });
  const last = Math.max(0, ...readdirSync(folder).map(Number).filter(Number.isInteger));
  const [previous, own, draft] = [`${last}`, `${last + 1}`, `draft-${process.pid}`].map((name) =>
    join(folder, name),
  ) as [string, string, string];
  const text = unlessDiskFails(() => readFileSync(previous, "utf8"));
  const holder = text ? (JSON.parse(text) as Process) : undefined;
  const held = (by: string) =>
    new VouchError(
      "run_held",
      `${by} holds this run.`,
      `Wait for it to end. If it is gone, from another machine or container, delete ${previous}.`,
    );
  if (holder && !isGone(holder)) throw held(`Process ${holder.pid}`);
  try {
    // Linked, so that nobody reads it half written.
    writeFileSync(draft, JSON.stringify(processWith(process.pid)));
    linkSync(draft, own);
  } catch (error) {
    throw systemCode(error) === "EEXIST" ? held("Another process") : error;
  } finally {
    rmSync(draft, { force: true });
  }
  return () => writeAtomically(own, "");
}
