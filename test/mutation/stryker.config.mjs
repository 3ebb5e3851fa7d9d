import { readFileSync } from "node:fs";

/** The lines of one top-level function, in Stryker's notation. */
function linesOf(file, name) {
  const lines = readFileSync(file, "utf8").split("\n");
  const first = lines.findIndex((line) => line.includes(`function ${name}(`));
  if (first < 0) throw new Error(`${file} has no function ${name}.`);
  return `${file}:${first + 1}-${lines.indexOf("}", first) + 1}`;
}

export default {
  mutate: [
    "src/core/verdict/{receipt,verdict}.ts",
    "src/ledger/access/*.ts",
    "src/ledger/tasks/task-permissions.ts",
    "src/ledger/task-updates/linked-readers.ts",
    "src/ledger/proof/{approvals,judge}.ts",
    "src/ledger/requirements/*.ts",
    linesOf("src/ledger/workflow/handoff.ts", "requireMayFinishUnheld"),
    linesOf("src/ledger/workflow/handoff.ts", "finishTask"),
    "src/ledger/definitions/triage.ts",
    "src/doc-review/results/freshness.ts",
  ],
  // Most strings are the wording of messages and hints. This also spares the SQL fragments and the names of states.
  mutator: { excludedMutations: ["StringLiteral"] },
  testRunner: "vitest",
  vitest: { configFile: "test/mutation/vitest.config.ts", related: false },
  coverageAnalysis: "perTest",
  concurrency: 1,
  timeoutMS: 30_000,
  // Stryker would read a tsconfig.json through TypeScript's JS API, which version 7 lacks.
  ignorePatterns: ["/tsconfig*.json", "/dist", "/test/fixtures", "/test/end-to-end", "/test/mutation/reports"],
  disableTypeChecks: false,
  incremental: true,
  incrementalFile: "test/mutation/reports/incremental.json",
  reporters: ["clear-text", "progress-append-only", "html"],
  clearTextReporter: { reportTests: false, logTests: false },
  htmlReporter: { fileName: "test/mutation/reports/index.html" },
};
