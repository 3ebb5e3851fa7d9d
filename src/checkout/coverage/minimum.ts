// Makes it a concern that tests ran less of a change than the project asks for.

import { type Concern, plainConcern } from "../../core/verdict/concern.ts";
import { shortfallOf } from "../../core/verdict/coverage.ts";
import type { Coverage } from "../../core/verdict/run-evidence.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { clip } from "../../util/text/text.ts";
import { changedPaths, type FileTree } from "../content/content.ts";
import type { CheckJob } from "../project/check-job.ts";
import { isPathToTest } from "../project/product-code.ts";
import { changedCode } from "./changed-code.ts";

interface Contents {
  before: FileTree;
  after: FileTree;
}

/** Holds a run to `minimum`. One that took no coverage cannot show that it reaches that, unless no code has changed. */
export async function heldToMinimum(
  { check, runsTests }: CheckJob,
  taken: Coverage | undefined,
  minimum: number,
  { before, after }: Contents,
): Promise<{ coverage: Coverage | undefined; concerns: Concern[] }> {
  if (minimum === 0 || !(taken || runsTests)) return { coverage: taken, concerns: [] };
  const untaken = async () => {
    const { files, reason } = await changedCode(before, after);
    return { files: [], ...((files.length > 0 || reason) && { reason: `this run of ${check.name} took none` }) };
  };
  const coverage = { ...(taken ?? (await untaken())), minimum };
  const shortfall = shortfallOf(coverage);
  if (!shortfall) return { coverage, concerns: [] };
  // An approval holds for the source as it is.
  const sources = changedPaths(before, after).filter(isPathToTest);
  const id = fingerprint(["min_coverage", sources.map((path) => [path, after.get(path)?.id ?? null])]);
  return { coverage, concerns: [{ ...plainConcern("caution", id, clip(shortfall, 300)), raised: "untested" }] };
}
