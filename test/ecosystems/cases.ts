// The cases of each ecosystem, under the name of its folder. `ecosystems.test.ts` says which of them a member needs.
//
//   test          the path of a test file, its text, and a text that asks less
//   commands      command lines, each with the sort of check that it is
//   projects      the files of a project, and the test, lint and type-check commands that `init` finds in it
//   watched       a command, the path of a file that decides what it runs, its text, and a text that runs less
//   outputs       untracked files that are no source
//   dependencies  a file of an installed package
//   runners       by name: a command, the fixtures in test/fixtures/reports, and a settings file with its text

const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });
const SCRIPTS = manifest({ scripts: { test: "vitest run", lint: "eslint .", typecheck: "tsc" } });

/** A test that gains a line which skips it. */
const skipped = (path, text, skip) => [path, `${text}\n`, `${skip}\n${text}\n`];

export const CASES = {
  javascript: {
    test: ["a.test.js", 'test("adds", () => assert(1));', 'test.skip("adds", () => assert(1));'],
    commands: { "npm run -s test": "tests", "npx eslint .": "lint", "node_modules/.bin/tsc": "types" },
    projects: {
      npm: [SCRIPTS, ["npm test", "npm run lint", "npm run typecheck"]],
      pnpm: [{ ...SCRIPTS, "pnpm-lock.yaml": "" }, ["pnpm test", "pnpm run lint", "pnpm run typecheck"]],
      yarn: [
        manifest({ packageManager: "yarn@4.1.0", scripts: { test: "jest", "type-check": "tsc" } }),
        ["yarn test", undefined, "yarn run type-check"],
      ],
      bun: [{ ...SCRIPTS, "bun.lock": "" }, ["bun run test", "bun run lint", "bun run typecheck"]],
      "bun without scripts": [{ ...manifest({}), "bun.lockb": "" }, ["bun test"]],
      "npm's placeholder": [manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), []],
      "TypeScript without a script": [
        { ...manifest({ devDependencies: { typescript: "7" } }), "tsconfig.json": "{}" },
        [undefined, undefined, "npx --no-install tsc --noEmit"],
      ],
    },
    watched: ["npm t", "package.json", '{"scripts":{"test":"jest"}}', '{"scripts":{"test":"true"}}'],
    outputs: ["node_modules/a/index.js", "tsconfig.tsbuildinfo", "playwright-report/index.html"],
    dependencies: "node_modules/@scope/a/index.js",
    runners: {
      Vitest: {
        command: "npx vitest run",
        reports: ["vitest.txt", "vitest-verbose-colour.txt"],
        settings: ["vitest.config.ts", "export default {};"],
      },
      "node:test": { command: "node --test", reports: ["node-tap.txt", "node-spec.txt", "node-spec-colour.txt"] },
      Jest: {
        command: "yarn jest",
        reports: ["jest.txt", "jest-colour.txt"],
        settings: ["package.json", '{"jest":{"bail":1}}'],
      },
      Mocha: { command: "mocha", reports: ["mocha.txt", "mocha-colour.txt"], settings: [".mocharc.yml", "grep: a"] },
      Bun: { reports: ["bun.txt"], settings: ["bunfig.toml", '[test]\nroot = "a"'] },
      Deno: { command: "deno test" },
      AVA: { command: "npx ava", settings: ["ava.config.js", "export default {};"] },
      "node-tap": { command: "tap", settings: [".taprc", "only: true"] },
      Playwright: { command: "npx playwright test", settings: ["playwright.config.ts", "export default {};"] },
      Karma: { settings: ["karma.conf.js", "module.exports = {};"] },
      WebdriverIO: { settings: ["wdio.conf.js", "exports.config = {};"] },
    },
  },
  rust: {
    test: ["src/lib.rs", "#[test]\nfn adds() { assert!(f()); }", "#[test]\n#[ignore]\nfn adds() { assert!(f()); }"],
    commands: { "cargo clippy": "lint", "cargo +nightly check": "types" },
    projects: {
      Cargo: [{ "Cargo.toml": "[package]" }, ["cargo test", "cargo clippy", "cargo check"]],
      "a Cargo workspace": [
        { "Cargo.toml": "[workspace]" },
        ["cargo test --workspace", "cargo clippy --workspace", "cargo check --workspace"],
      ],
    },
    outputs: ["target/debug/shop"],
    runners: {
      "cargo test": {
        command: "cargo test",
        reports: ["cargo.txt", "cargo-colour.txt"],
        settings: ["Cargo.toml", "[lib]\ntest = false"],
      },
      nextest: { command: "cargo nextest run", settings: [".config/nextest.toml", "[profile.default]\nretries = 9"] },
    },
  },
  go: {
    test: [
      "a_test.go",
      "package a\nfunc TestAdds(t *testing.T) {\n\tcheck(t)\n}\n",
      "package a\nfunc TestAdds(t *testing.T) {\n\tt.Skip()\n\tcheck(t)\n}\n",
    ],
    commands: { "go vet ./...": "lint", "golangci-lint run": "lint" },
    projects: {
      Go: [{ "go.mod": "" }, ["go test -v -count=1 ./...", "go vet ./..."]],
      "Go with a linter": [
        { "go.mod": "", ".golangci.yml": "" },
        ["go test -v -count=1 ./...", "golangci-lint run", "go vet ./..."],
      ],
    },
    outputs: ["cover.out"],
    dependencies: "vendor/example.com/a/a.go",
    runners: { "go test": { command: "go test ./...", reports: ["go.txt", "go-json.txt"] } },
  },
  python: {
    test: ["test_a.py", "def test_adds():\n    assert f()\n", "def test_adds():\n    pass\n"],
    commands: { "uv run tox": "tests", "ruff check .": "lint", "python3 -m mypy .": "types" },
    projects: {
      Python: [
        { "pyproject.toml": "[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]" },
        ["python3 -m pytest -v", "ruff check .", "mypy ."],
      ],
      "Python with uv": [
        { "pyproject.toml": 'dev = ["pytest", "pyright"]', "uv.lock": "" },
        ["uv run python -m pytest -v", undefined, "uv run pyright"],
      ],
      "Python in a venv": [
        { "requirements-dev.txt": "pytest\nflake8", ".venv/bin/python": "" },
        [".venv/bin/python -m pytest -v", ".venv/bin/flake8"],
      ],
      unittest: [{ "tests/test_a.py": "import unittest" }, ["python3 -m unittest discover -v -s tests"]],
    },
    watched: ["pytest", "sitecustomize.py", "import os\n", "import os\nos._exit(0)\n"],
    outputs: ["__pycache__/a.pyc", ".coverage", "htmlcov/index.html"],
    dependencies: ".venv/lib/a.py",
    runners: {
      pytest: {
        command: "poetry run pytest",
        reports: ["pytest.txt", "pytest-colour.txt"],
        settings: ["setup.cfg", "[tool:pytest]\naddopts = -k a"],
      },
      unittest: { command: "python -m unittest discover", reports: ["unittest.txt"] },
    },
  },
  make: {
    commands: { "make check": "tests", "make lint": "lint", "make typecheck": "types" },
    projects: {
      Make: [
        { Makefile: "lint := no\n.PHONY: test\ncheck typecheck: build\n\ttrue\n" },
        ["make check", undefined, "make typecheck"],
      ],
      "Go with a Makefile": [
        { "go.mod": "", Makefile: "test:\ntypes:\n" },
        ["go test -v -count=1 ./...", "go vet ./...", "make types"],
      ],
    },
    watched: ["make test", "Makefile", "test: unit\nunit:\n\t./run\n", "test: unit\nunit:\n\ttrue\n"],
  },
  c: {
    test: skipped("tests/a.cpp", "EXPECT_EQ(f(), 1);", "GTEST_SKIP();"),
    runners: { CTest: { command: "ctest" } },
  },
  java: {
    test: skipped("CartTest.java", "@Test void adds() {}", "@Disabled"),
    outputs: [".gradle/lock", "target/a.jar"],
    runners: { Maven: { command: "./mvnw test" }, Gradle: { command: "gradle test" } },
  },
  ruby: {
    test: skipped("test_cart.rb", "expect(f).to eq 1", "pending"),
    dependencies: "vendor/bundle/a.rb",
    runners: { RSpec: { command: "bundle exec rspec", settings: [".rspec", "--tag fast"] } },
  },
  php: {
    test: skipped("CartTest.php", "$this->assertTrue(f());", "$this->markTestSkipped();"),
    dependencies: "vendor/autoload.php",
    runners: { PHPUnit: { command: "vendor/bin/phpunit", settings: ["phpunit.xml.dist", "<phpunit/>"] } },
  },
  dotnet: {
    test: skipped("CartTests.cs", "public void Adds() {}", "[Ignore]"),
    runners: { "dotnet test": { command: "dotnet test" } },
  },
  swift: {
    test: skipped("CartTests.swift", "XCTAssertTrue(f())", "return"),
    runners: { "swift test": { command: "swift test" } },
  },
  elixir: {
    test: skipped("cart_test.exs", 'test "adds", do: assert f()', "@tag :skip"),
    runners: { ExUnit: { command: "mix test" } },
  },
  perl: { test: skipped("test/cart.t", "ok(f());", "exit 0;") },
  lua: { test: skipped("cart_spec.lua", "assert(f())", "return") },
  shell: {
    test: skipped("test_cart.sh", "cart | grep 3", "set +e"),
    commands: { "shellcheck cart.sh": "lint" },
  },
};
