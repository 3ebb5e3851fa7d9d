import { plainConcern } from "../../src/core/verdict/concern.ts";

export const PLACE = { machine: "laptop", worktree: "/shop" };
export const DECLARED = { version: "d1", fields: { run: "make" } };
export const INPUTS = { declaration: "d1", source: "s1", head: "h1", index: "i1", calls: "1" };

export const resultOf = (more) => ({
  outcome: "passed",
  reason: null,
  exit_code: 0,
  signal: null,
  duration_ms: 2000,
  changes: null,
  tests: null,
  concerns: [],
  ...more,
});

export const FAILED = { outcome: "failed", exit_code: 1 };

/** A pass that the guard has doubts about. */
export const doubted = (...messages) => ({ concerns: messages.map((text) => plainConcern("tests", text, text)) });

/** The check `build` as a checkout shows it. */
export const measuredCheck = ({ inputs, ...more } = {}) => ({
  name: "build",
  declaration: DECLARED,
  inputs: { ...INPUTS, ...inputs },
  max_age_ms: null,
  changes: null,
  ...more,
});

/** One look at a checkout. */
export const looking = (check, more) => ({
  place: PLACE,
  checks: [measuredCheck(check)],
  paths: [],
  not_covered: ["the environment"],
  ...more,
});
