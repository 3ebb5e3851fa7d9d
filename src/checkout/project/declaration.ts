import { join } from "shlex";
import type { DeclaredCheck } from "../../core/measurement/task-facts.ts";
import { replacerOf, secretsIn } from "../../core/secrets/variables.ts";
import type { Declaration } from "../../core/verdict/declaration.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import { clip } from "../../util/text/text.ts";
import type { Check, Project } from "./project.ts";

/**
 * The settings that give a check's pass its meaning. `timeout` and `setup` are left out, since neither weakens a pass.
 */
export function declarationOf(project: Project, check: Check): Declaration | null {
  if (!project.checks.includes(check)) return null;
  const meaning = {
    run: check.argv ? join(check.argv) : "",
    kind: check.kind,
    report: join(check.report),
    coverage: check.coverage === true ? "" : `${check.coverage}`,
    guard: join(check.guard),
    inputs: join(check.inputs),
    outputs: join(project.outputs),
    cwd: check.cwd === "." ? "" : check.cwd,
    env: join(
      Object.entries(check.env)
        .map(([name, value]) => `${name}=${value}`)
        .sort(),
    ),
    rewrites: check.rewrites ? "true" : "",
    raise: join(project.cautions.raise.toSorted()),
    sensitive: join(project.cautions.sensitive.toSorted()),
    min_coverage: project.cautions.minCoverage > 0 ? `${project.cautions.minCoverage}` : "",
    max_age: check.maxAgeMs === null ? "" : `${check.maxAgeMs}ms`,
  };
  // Unset keys are left out, so that a key which a later release adds does not change the version.
  const set = Object.entries(meaning).filter(([, value]) => value !== "");
  const mask = replacerOf(new Map(secretsIn(check.env)));
  return {
    version: fingerprint(Object.fromEntries(set)),
    fields: Object.fromEntries(set.map(([key, value]) => [key, clip(mask(value), 500)])),
  };
}

export function declaredChecks(project: Project): DeclaredCheck[] {
  return project.checks.map((check) => ({
    name: check.name,
    declaration: declarationOf(project, check) as Declaration,
  }));
}
