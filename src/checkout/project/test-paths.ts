const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|specs?|e2e|testdata|__snapshots__|__mocks__|__fixtures__|test[-_]?(utils|helpers|support))\//i;

const TEST_FILE =
  /(^|\/)(.*[._-](test|spec)s?(-d)?\.\w+|test[-_][^/]*\.(py|[cm]?[jt]s|sh|rb)|tests?\.(py|rs|[cm]?[jt]s|sh)|conftest\.py|.*Tests?\.(java|kt|cs|php|swift|scala)|.*\.(snap|ambr|bats)|(jest|vitest)[.-]setup\.\w+|setup[-.]?[tT]ests\.\w+)$/;

/** Prose and tooling that may lie among the tests, but that no test reads. */
const BESIDE_TESTS =
  /(^|\/)(README[^/]*|\.gitignore|\.gitkeep|\.eslintrc[^/]*|\.prettier[^/]*|tsconfig[^/]*\.json|[^/]*\.lock|package-lock\.json|go\.(mod|sum)|requirements[^/]*\.txt)$|^\.(github|changeset)\/|(^|\/)(specs?|docs?)\/.*\.(md|rst)$|\.(md|ya?ml|json)$(?<=[._-](test|spec)s?\.\w+)/i;

/** Whether a file is a test, or a helper, fixture or snapshot of tests, by where it lies and what it is called. */
export function isTestPath(path: string): boolean {
  return (TEST_FOLDER.test(path) || TEST_FILE.test(path)) && !BESIDE_TESTS.test(path);
}

/** Whether runners would look for tests in it by its name, rather than load it as a helper. */
export function namingOf(path: string): string {
  return /[._-](test|spec)s?(?=\.\w+$)|(?<=^|\/)test(?=[-_][^/]*$)/.exec(path)?.[0] ?? "";
}
