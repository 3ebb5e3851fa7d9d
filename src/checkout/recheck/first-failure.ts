// Bisects a line of contents, some of which are known already and some of which cannot be tested.

import { firstBad } from "../../util/bisect/bisect.ts";
import type { Point, Probes, Standing, Target } from "./probes.ts";

export interface Step {
  good: Point;
  bad: Point;
  /** What lies between the two and could not be tested. */
  untested: Point[];
}

/**
 * The last of `line` must fail. Returns null if no pass is found before it. Where none is known, it tries the first of
 * `likely`, then goes back in doubling steps, and then tries the others.
 */
export async function firstFailure(
  probes: Probes,
  line: readonly Point[],
  target: Target,
  likely: () => Promise<Point[]> = async () => [],
): Promise<Step | null> {
  const at = (index: number) => line[index] as Point;
  const is = async (index: number, standing: Standing) => (await probes.standing(at(index), target)) === standing;
  const isKnown = async (index: number, standing: Standing) => (await probes.known(at(index), target)) === standing;
  const lastKnownPass = async (before: number) => {
    let index = before - 1;
    while (index >= 0 && !(await isKnown(index, "passes"))) index--;
    return index;
  };

  const last = line.length - 1;
  let good = await lastKnownPass(last);
  if (good < 0) {
    const [first, ...others] = (await likely())
      .map((point) => line.indexOf(point))
      .filter((index) => index >= 0 && index < last);
    for (const index of [...(first === undefined ? [] : [first]), ...doublingBack(first ?? last), ...others])
      if (await is(index, "passes")) {
        good = index;
        break;
      }
    if (good < 0) return null;
  }
  let bad = good + 1;
  while (bad < last && !(await isKnown(bad, "fails"))) bad++;

  // What cannot be tested counts as a pass at first, which costs nothing more unless it is next to the failure.
  bad = await firstBad(good, bad, (index) => is(index, "fails"));
  for (;;) {
    good = Math.max(good, await lastKnownPass(bad));
    const unsure = await firstBad(good, bad, async (index) => !(await is(index, "passes")));
    if (unsure < bad && (await is(unsure, "fails"))) bad = unsure;
    else {
      const unseen = await firstUnknown(probes, line, target, unsure, bad);
      if (unseen === undefined) return { good: at(unsure - 1), bad: at(bad), untested: line.slice(unsure, bad) };
      if (await is(unseen, "fails")) bad = unseen;
    }
  }
}

function* doublingBack(from: number): Iterable<number> {
  for (let step = 1; from > 0; step *= 2) {
    yield Math.max(0, from - step);
    if (step >= from) return;
  }
}

/** Up to this many contents that may hide the cause are each tried. */
const FEW = 6;

async function firstUnknown(probes: Probes, line: readonly Point[], target: Target, from: number, to: number) {
  if (to - from > FEW) return undefined;
  for (let index = to - 1; index >= from; index--)
    if (!(await probes.known(line[index] as Point, target))) return index;
  return undefined;
}
