import { basename } from "node:path";
import { split } from "shlex";
import { type CommandSort, sortsShowing } from "../../core/contract.ts";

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
  ["types", new RegExp(`^${SCRIPT} (type-?check|types|check-types)(:[\\w:-]+)?( |$)`)],
  ["types", /^(tsc|mypy|pyright|cargo (\+\S+ )?check|make type-?check)( |$)/],
  ["lint", new RegExp(`^${SCRIPT} lint(:[\\w:-]+)?( |$)`)],
  ["lint", /^(eslint|oxlint|flake8|pylint|staticcheck|shellcheck|biome (check|lint|ci)|ruff check)( |$)/],
  ["lint", /^(cargo (\+\S+ )?clippy|go vet|golangci-lint run|git diff --check|make lint)( |$)/],
];

/** Arguments that name the whole project, or are a runner's usual verb. */
const WHOLE = /^(\.\/?|\.\/\.\.\.|(\.\/)?(tests?|src)\/?|run|discover|--)$/;

/** Flags that pick a part of the suite. A holder may have reason to choose one, but no such run counts by itself. */
const SELECTING_FLAG =
  /^(-[kmgtpw]|--(lf|last-failed|changed|related|onlyChanged|findRelatedTests|shard|project|filter|package|workspace|lib|bins?|test|doc|prefix|cwd|dir|rootdir|manifest-path|testPathPatterns?)|-short|-C)(=|$)|^-k./;

/** Options whose value, as a word of its own, is no path or name to select by. */
const OPTION_VALUE =
  /(?<![^ ])(-[Wnj]|--(?:tb|maxfail|durations|color|reporter|test-reporter|format|jobs|timeout|max-?[wW]orkers|max-warnings)) \S+/g;

/** Flags with which a recognised program checks nothing, passes over what fails, or hides its failure. */
const DEFEATING_FLAG =
  /^(-h|--help|--version|--init|--list\w*|-list|--co|--collect-only|--no-run|--dry-run|--if-present|--exit-zero|--show-?[cC]onfig|--print-config|--noCheck|-k|-g|-t|-run|-skip|--skip|--grep|--fgrep|--deselect|--ignore|--exclude|--test-(name|skip)-pattern|--test-only|--testNamePattern|--testPathIgnorePatterns|-u|--update\w*|--snapshot-update|--script-shell)(=|$)/;

/** That flag hides only the package manager's own lines. */
function withoutSilence(argv: readonly string[]): readonly string[] {
  if (!/^(npm|pnpm|yarn)$/.test(argv[0] ?? "")) return argv;
  const own = argv.includes("--") ? argv.indexOf("--") : argv[0] === "npm" ? argv.length : 3;
  return argv.filter((word, index) => index >= own || (word !== "-s" && word !== "--silent"));
}

/** A command as one line, from the program that does the work. Undefined for a script that is only named like a tool. */
export function plainLine(argv: readonly string[]): string | undefined {
  const [program = "", ...args] = withoutSilence(argv);
  if (/[\\/]/.test(program) && !/(^|[\\/])(\.?bin|Scripts)[\\/][^\\/]+$|^\.\/(gradlew|mvnw)$/.test(program))
    return undefined;
  let line = [basename(program).replace(/\.(exe|cmd)$/i, ""), ...args].join(" ");
  while (LAUNCHERS.test(line)) line = line.replace(LAUNCHERS, "");
  return line;
}

/** Whether a command line is a direct call of a known test runner, linter or type checker. */
export function recogniseCommand(argv: readonly string[]): CommandSort | undefined {
  const line = plainLine(argv) ?? "";
  return KNOWN.find(([, pattern]) => pattern.test(line))?.[0];
}

/** The argument by which a recognised command checks only a part of the project, or nothing. */
export function narrowingOf(argv: readonly string[]): string | undefined {
  const line = plainLine(argv) ?? "";
  const known = KNOWN.find(([, pattern]) => pattern.test(line))?.[1];
  // `test:unit` is a part of what `test` would run.
  const part = /^\w+( run)? ([\w-]+:\S+)/.exec(line)?.[2];
  const words = known ? line.replace(known, "").replace(OPTION_VALUE, "$1").split(" ").filter(Boolean) : [];
  return (
    part ??
    defeatingFlag(argv) ??
    words.find((word) => (word.startsWith("-") && word !== "--" ? SELECTING_FLAG.test(word) : !WHOLE.test(word)))
  );
}

/** The spellings of one package script are one command. */
export function isSameCommand(a: readonly string[], b: readonly string[]): boolean {
  const spelt = (argv: readonly string[]) =>
    withoutSilence(argv)
      .join("\0")
      .replace(/^npm\0(t|run(-script)?\0test)(?=\0|$)/, "npm\0test")
      .replace(/^(pnpm|yarn)\0run\0/, "$1\0");
  return spelt(a) === spelt(b);
}

function defeatingFlag(argv: readonly string[]): string | undefined {
  return argv.find((word) => DEFEATING_FLAG.test(word) || (word === "-v" && argv.includes("tsc")));
}

/** Why a reviewer must look at a command that the holder chose, or undefined where it speaks for itself. */
export function doubtAboutCommand(argv: readonly string[], check: string): string | undefined {
  const sort = recogniseCommand(argv);
  if (!sort) return "is not a recognised test, lint or type-check command";
  if (!sortsShowing(check).includes(sort)) return `may not show what "${check}" stands for`;
  const flag = defeatingFlag(argv);
  return flag && `narrows or disarms its check with ${flag}`;
}

/** None for a line that ends inside quotes. */
export function wordsOf(line: string): string[] {
  try {
    return split(line);
  } catch {
    return [];
  }
}
