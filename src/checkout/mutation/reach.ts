// A mutant in lines that no test runs is known to go unnoticed, so it is worth no run.

import type { Caution } from "../../core/verdict/caution.ts";
import { linesIn, untestedCautions } from "../../core/verdict/coverage.ts";
import type { Coverage, FileCoverage } from "../../core/verdict/run-evidence.ts";
import { combineCoverage } from "../../core/verdict/shared-coverage.ts";
import type { CautionPolicy } from "../project/project.ts";
import type { Mutant } from "./mutants.ts";

/** The mutants that a test may reach, and the files of the others. `coverages` has an entry for each check. */
export function byReach(
  mutants: readonly Mutant[],
  coverages: readonly (Coverage | undefined)[],
): { reached: Mutant[]; unreached: FileCoverage[] } {
  const known = coverages.flatMap((coverage) => (coverage && !coverage.reason ? coverage : []));
  // A check without coverage may run any line.
  const files = known.length === coverages.length ? combineCoverage(known).files : [];
  const left = new Set(mutants);
  const unreached = files.filter((file) => {
    const [missed, others] = [linesIn(file.missed), [...linesIn(file.ran), ...linesIn(file.unknown)]];
    const skipped = mutants.filter(({ path, line, count }) => {
      const isWithin = (other: number) => line <= other && other < line + count;
      return path === file.path && missed.some(isWithin) && !others.some(isWithin);
    });
    for (const mutant of skipped) left.delete(mutant);
    return skipped.length > 0;
  });
  return { reached: [...left], unreached };
}

/** One for each file. Where the check's own run cautions for its untested lines, this is said only if it is a concern. */
export function cautionsOnUnreached(files: readonly FileCoverage[], { raise }: CautionPolicy): Caution[] {
  return files
    .filter((file) => raise.includes("unnoticed") || untestedCautions({ files: [file] }).length === 0)
    .map(({ path, missed }) => ({
      kind: "unnoticed",
      path,
      line: linesIn(missed)[0] ?? null,
      message: `no test would notice a mutant in lines that none runs: ${missed}`,
    }));
}
