import { basename } from "node:path";

export type CommandSort = "tests" | "lint";

/** Words that only start another program. */
const LAUNCHERS =
  /^((npx|bunx|uvx|pnpx)( --?[\w-]+)*|(pnpm|yarn|npm) exec( --)?|(uv|poetry|pipenv|pdm|hatch) run|python[\d.]* -m|bundle exec|(pnpm|yarn)(?= (vitest|jest|mocha|tsc|eslint|biome)\b)) /;

const SCRIPT = "(npm|pnpm|yarn|bun)( run)?";

const KNOWN: [CommandSort, RegExp][] = [
  ["tests", new RegExp(`^(${SCRIPT} test(:[\\w:-]+)?|npm t)( |$)`)],
  ["tests", /^(pytest|py\.test|unittest|tox|vitest|jest|mocha|ava|tap|rspec|phpunit|ctest|playwright test)( |$)/],
  ["tests", /^(node|tsx)( --\S+)* --test( |$)|^python[\d.]* tests?\/\S+\.py( |$)/],
  [
    "tests",
    /^(cargo (\+\S+ )?(test|nextest run)|(go|deno|dotnet|swift|mix|mvnw?|gradlew?) test|make (tests?|check))( |$)/,
  ],
  ["lint", new RegExp(`^${SCRIPT} (lint|type-?check|types|check-types)(:[\\w:-]+)?( |$)`)],
  [
    "lint",
    /^(tsc|eslint|oxlint|mypy|pyright|flake8|pylint|staticcheck|shellcheck|biome (check|lint|ci)|ruff check)( |$)/,
  ],
  ["lint", /^(cargo (\+\S+ )?(clippy|check)|go vet|golangci-lint run|git diff --check|make (lint|type-?check))( |$)/],
];

/** Flags with which a recognised program checks nothing, passes over what fails, or hides its failure. */
const DEFEATING_FLAG =
  /^(-h|--help|--version|--init|--list\w*|-list|--co|--collect-only|--no-run|--dry-run|--if-present|--exit-zero|--show-?[cC]onfig|--print-config|--noCheck|-k|-g|-t|-run|-skip|--skip|--grep|--fgrep|--deselect|--ignore|--exclude|--test-(name|skip)-pattern|--test-only|--testNamePattern|--testPathIgnorePatterns|-u|--update\w*|--snapshot-update|--script-shell)(=|$)/;

/** Whether a command line is a direct call of a known test runner, linter or type checker. */
export function recogniseCommand([program = "", ...args]: readonly string[]): CommandSort | undefined {
  // A script of the holder's own is not the tool that it is named after.
  if (/[\\/]/.test(program) && !/(^|[\\/])(\.?bin|Scripts)[\\/][^\\/]+$|^\.\/(gradlew|mvnw)$/.test(program))
    return undefined;
  let line = [basename(program).replace(/\.(exe|cmd)$/i, ""), ...args].join(" ");
  while (LAUNCHERS.test(line)) line = line.replace(LAUNCHERS, "");
  return KNOWN.find(([, pattern]) => pattern.test(line))?.[0];
}

/** Why a reviewer must look at a command that the holder chose, or undefined where it speaks for itself. */
export function doubtAboutCommand(argv: readonly string[]): string | undefined {
  if (!recogniseCommand(argv)) return "is not a recognised test, lint or type-check command";
  const flag = argv.find((word) => DEFEATING_FLAG.test(word) || (word === "-v" && argv.includes("tsc")));
  return flag && `narrows or disarms its check with ${flag}`;
}
