import { existsSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { split } from "shlex";
import * as z from "zod/mini";
import { messageOf } from "../../core/errors/errors.ts";
import { MINUTE, parseDuration } from "../../core/input/duration.ts";
import { checkName, filled, line, listOf, name, spaceName } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { ODD_SPACE, ODD_SPACE_HINT } from "../../core/input/syntax-hints.ts";
import { invalidSettings, parseSettings } from "../../core/input/toml.ts";
import { commandOfSupplied, isSuppliedCheck, LANDING_METHODS, WORK_CHECK } from "../../core/task/task.ts";
import { CAUTION_KINDS, CAUTION_SOURCES, type CautionKind } from "../../core/verdict/caution.ts";
import { type DeclaredProfile, profileName, profileSchema } from "../../models/profile-schema.ts";
import { readText } from "../../system/files/files.ts";
import { once } from "../../util/lazy/lazy.ts";
import { quoted, unique } from "../../util/text/text.ts";
import { PROJECT_FILE } from "../repository/repository.ts";

/** A check as vouch.toml declares it, with the defaults filled in. */
export interface Check {
  name: string;
  /** Is null if the holder supplies the command. */
  argv: string[] | null;
  kind: "tests" | "command";
  /** The command that prepares a scratch copy, which has none of the files that git ignores. */
  setup: string[] | null;
  report: string[];
  /** The glob of its LCOV or Cobertura files, or else whether to take coverage from the runtime. */
  coverage: string | boolean;
  guard: string[];
  inputs: string[];
  cwd: string;
  env: Record<string, string>;
  rewrites: boolean;
  timeoutMs: number;
  maxAgeMs: number | null;
}

/** The table `[cautions]`. */
export interface CautionPolicy {
  /** The kinds that are concerns in this project. */
  raise: CautionKind[];
  /** Globs of the paths whose every change is worth a look. */
  sensitive: string[];
  /** The least share of changed lines that tests must run, in percent. */
  minCoverage: number;
}

export interface Project {
  space: string | null;
  checks: Check[];
  /** The outputs of all checks together, since one check's report is not source for another. */
  outputs: string[];
  cautions: CautionPolicy;
  /** The table `[land]`, if there is one. */
  land: z.output<ReturnType<typeof landSchema>> | undefined;
  /** The name of the default profile. */
  profile: string | undefined;
  profiles: Record<string, DeclaredProfile>;
  review: z.output<ReturnType<typeof reviewSchema>>;
}

export const DEFAULT_TIMEOUT = 10 * MINUTE;

/** The table `[review]`: its folders, whether Vouch's own gates count too, the profile for each effort of a pass, and the validator. */
function reviewSchema(inside: z.ZodMiniString<string>, validate: z.ZodMiniOptional<z.ZodMiniType<string | string[]>>) {
  const [folder, profile] = [z.optional(inside), z.optional(name())];
  const effort = z.optional(z.strictObject({ simple: profile, judgment: profile }));
  return z.strictObject({
    gates: folder,
    steps: folder,
    state: folder,
    built_in: z.optional(z.boolean()),
    effort,
    validate,
  });
}

const cautionsSchema = (inside: z.ZodMiniString<string>) =>
  z.strictObject({
    // The holder's own words come after the last run, and to raise them would only teach holders to say nothing.
    raise: z.optional(listOf(z.enum(CAUTION_KINDS.filter((kind) => CAUTION_SOURCES[kind] !== "handoff")))),
    sensitive: z.optional(listOf(inside)),
    min_coverage: z.optional(z.number().check(z.minimum(0), z.maximum(100))),
  });

const landSchema = () =>
  z.strictObject({ method: z.optional(z.enum(LANDING_METHODS)), protected: z.optional(z.boolean()) });

/** Hooks read vouch.toml at each check, so the schema of a table is built only if the file has it. */
export const projectSchema = once(() => {
  const argument = z.string().check(
    z.maxLength(LIMITS.textLength),
    z.refine((value) => !value.includes("\0"), "must not hold a NUL"),
  );
  const duration = z
    .string()
    .check(
      z.refine((value) => parseDuration(value) !== undefined, 'must be a duration such as "90s" or "10m", up to 10y'),
    );
  const inside = line().check(
    z.refine(
      (path) => !isAbsolute(path) && !path.split(/[\\/]/).includes(".."),
      "must be a path inside the repository, relative to its top",
    ),
  );
  const command = z.optional(z.union([filled(), z.array(argument)], "must be a command line, or a list of its words"));
  const check = z.strictObject({
    run: command,
    setup: command,
    report: z.optional(
      z.union([inside, listOf(inside)], "must be a path or glob inside the repository, or a list of them"),
    ),
    coverage: z.optional(z.union([z.boolean(), inside], "must be false, or a path or glob inside the repository")),
    guard: z.optional(listOf(inside)),
    kind: z.optional(z.enum(["tests", "command"])),
    inputs: z.optional(listOf(inside.check(z.regex(/[^!]/, "must be a pattern"))).check(z.minLength(1))),
    outputs: z.optional(listOf(inside)),
    cwd: z.optional(inside),
    env: z.optional(
      z.record(z.string().check(z.regex(/^[A-Za-z_]\w*$/, "must be letters, digits and underscores")), argument),
    ),
    rewrites: z.optional(z.boolean()),
    timeout: z.optional(duration),
    max_age: z.optional(duration),
  });
  return z.strictObject({
    space: z.optional(spaceName()),
    checks: z.optional(z.record(checkName(), check)),
    cautions: z.optional(z.lazy(() => cautionsSchema(inside))),
    land: z.optional(z.lazy(landSchema)),
    profile: z.optional(name()),
    profiles: z.optional(z.record(profileName(), z.lazy(profileSchema))),
    review: z.optional(z.lazy(() => reviewSchema(inside, command))),
  });
});

const invalid = (message: string, hint: string) => invalidSettings(PROJECT_FILE, message, hint);

/** The project's vouch.toml. Without one, the project has no checks. */
export function loadProject(root: string): Project {
  const path = join(root, PROJECT_FILE);
  return parseProject(existsSync(path) ? readText(path) : "");
}

export function parseProject(source: string): Project {
  const hint = 'Under [checks.NAME], keys look like run = "npm test" and timeout = "10m".';
  const {
    space = null,
    profile,
    profiles = {},
    review = {},
    land,
    cautions: { raise = [], sensitive = [], min_coverage = 0 } = {},
    ...parsed
  } = parseSettings(PROJECT_FILE, source, projectSchema(), hint);
  const declared = Object.entries(parsed.checks ?? {});
  if (declared.length > LIMITS.checks)
    throw invalid(`it declares over ${LIMITS.checks} checks.`, "Combine some of them in one script.");

  const checks = declared.map(
    ([name, { run, setup, report, coverage, guard, kind, inputs, cwd, env, rewrites, timeout, max_age }]): Check => {
      const timeoutMs = parseDuration(timeout ?? "") ?? DEFAULT_TIMEOUT;
      if (timeoutMs > LIMITS.timeoutMs)
        throw invalid(`checks.${name}.timeout is over its limit of 24h.`, "Shorten it.");
      if (isSuppliedCheck(name))
        throw invalid(`the name "${name}" belongs to \`${commandOfSupplied(name)}\`.`, "Give the check another name.");
      if (name === WORK_CHECK)
        throw invalid(`the name "${name}" belongs to the rules of \`vouch work\`.`, "Give the check another name.");
      const plain = undeclaredCheck(name);
      return {
        name,
        argv: run === undefined ? null : commandWords(`checks.${name}.run`, run),
        setup: setup === undefined ? null : commandWords(`checks.${name}.setup`, setup),
        report: [report ?? []].flat(),
        coverage: coverage ?? plain.coverage,
        guard: guard ?? plain.guard,
        kind: kind ?? (report === undefined ? plain.kind : "tests"),
        inputs: inputs ?? plain.inputs,
        cwd: posix.join(cwd ?? plain.cwd, "."),
        env: env ?? plain.env,
        rewrites: rewrites ?? plain.rewrites,
        timeoutMs,
        maxAgeMs: parseDuration(max_age ?? "") ?? null,
      };
    },
  );
  return {
    space,
    profile,
    profiles,
    review,
    land,
    cautions: { raise, sensitive, minCoverage: min_coverage },
    checks,
    outputs: unique(declared.flatMap(([, { outputs }]) => outputs ?? []))
      .concat(checks.flatMap(({ report, coverage }) => (typeof coverage === "string" ? [...report, coverage] : report)))
      .sort(),
  };
}

/** Returns the defaults for a check that a task names and vouch.toml does not declare. */
export function undeclaredCheck(name: string): Check {
  const kind = /^tests?$/.test(name) ? "tests" : "command";
  return {
    name,
    argv: null,
    setup: null,
    report: [],
    coverage: true,
    guard: [],
    kind,
    inputs: [],
    cwd: ".",
    env: {},
    rewrites: false,
    timeoutMs: DEFAULT_TIMEOUT,
    maxAgeMs: null,
  };
}

export function checkNamed(project: Project, name: string): Check {
  return project.checks.find((check) => check.name === name) ?? undeclaredCheck(name);
}

export function commandWords(key: string, run: string | string[]): string[] {
  const words = typeof run === "string" ? splitLine(key, run) : run;
  if (!words[0]) throw invalid(`${key} names no program.`, 'Give it a command, as in run = "npm test".');
  return words;
}

/** Shell syntax is refused, since `a && b` would quietly pass `&& b` to `a` and never run `b`. */
function splitLine(key: string, run: string): string[] {
  let words: string[];
  try {
    words = split(run);
  } catch (error) {
    throw invalid(
      `${key} cannot be split into words: ${messageOf(error)}.`,
      'Close the quote, or use a list: run = ["npm", "test"].',
    );
  }
  if (/\\[\w.]/.test(run.replace(/\\[^\w.]|'[^']*'|"(?:\\.|[^"\\])*"/gs, "_")))
    throw invalid(`${key} has a backslash that would be dropped.`, "Write paths with /, which Windows takes too.");
  const unquoted = run.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, "_");
  if (ODD_SPACE.test(unquoted)) throw invalid(`${key} cannot be split into words.`, ODD_SPACE_HINT);
  const operator = /&&|\|\||[|;<>&\n]/.exec(unquoted)?.[0];
  if (operator) {
    const what = operator === "\n" ? "a line break" : quoted(operator);
    throw invalid(
      `${key} has ${what}, but checks run without a shell.`,
      'Declare one check for each command, or use run = ["sh", "-c", "…"].',
    );
  }
  if (/^[A-Za-z_]\w*=/.test(unquoted)) {
    throw invalid(
      `${key} starts with a variable, but checks run without a shell.`,
      'Set it with env = { NAME = "value" }.',
    );
  }
  return words;
}
