import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { VouchError } from "../../core/errors.ts";
import { readText, unlessDiskFails } from "../files.ts";

const CHECK_NAMES = ["tests", "lint", "types"] as const;

type Commands = { [Name in (typeof CHECK_NAMES)[number]]?: string | false | undefined };

export interface FoundCheck {
  name: string;
  run: string;
}

/** A project's top folder, as the detectors see it. Nothing in it is run. */
interface Folder {
  has(...names: string[]): boolean;
  /** The text of those of these files that exist. */
  read(...names: string[]): string;
  list(name: string): string[];
}

/** The project's test, lint and type-check commands. Where several tools offer one, the first here wins. */
export function detectChecks(root: string): FoundCheck[] {
  const exists = (name: string) => existsSync(join(root, name));
  const folder: Folder = {
    has: (...names) => names.some(exists),
    read: (...names) =>
      names
        .filter(exists)
        .map((name) => readText(join(root, name)))
        .join("\n"),
    list: (name) => unlessDiskFails(() => readdirSync(join(root, name))) ?? [],
  };
  const offers = [javascript, rust, go, python, make].map((detect) => detect(folder));
  return CHECK_NAMES.flatMap((name) => {
    const run = offers.map((commands) => commands[name]).find(Boolean);
    return run ? [{ name, run }] : [];
  });
}

interface PackageJson {
  packageManager?: unknown;
  scripts?: Record<string, unknown>;
  dependencies?: Record<string, unknown>;
  devDependencies?: Record<string, unknown>;
}

const PACKAGE_MANAGERS = [
  { name: "pnpm", files: ["pnpm-lock.yaml", "pnpm-workspace.yaml"], test: "pnpm test", exec: "pnpm exec" },
  { name: "yarn", files: ["yarn.lock"], test: "yarn test", exec: "yarn run" },
  // `bun test` is Bun's own runner, and ignores the script.
  { name: "bun", files: ["bun.lock", "bun.lockb"], test: "bun run test", exec: "bun run" },
];

const NPM = { name: "npm", test: "npm test", exec: "npx --no-install" };

function javascript(folder: Folder): Commands {
  if (!folder.has("package.json")) return {};
  const manifest = parsePackageJson(folder.read("package.json"));
  const named = String(manifest.packageManager).split("@")[0];
  const manager =
    [...PACKAGE_MANAGERS, NPM].find(({ name }) => name === named) ??
    PACKAGE_MANAGERS.find(({ files }) => folder.has(...files)) ??
    NPM;
  const script = (...names: string[]) => names.find((name) => typeof manifest.scripts?.[name] === "string");
  const run = (name: string | undefined) => name && `${manager.name} run ${name}`;

  const hasTests = script("test") && !String(manifest.scripts?.test).includes("no test specified");
  const hasTypeScript =
    folder.has("tsconfig.json") && Boolean(manifest.devDependencies?.typescript ?? manifest.dependencies?.typescript);
  const typesScript = script(
    "typecheck",
    "type-check",
    "types",
    "check-types",
    "check:types",
    "test:types",
    "lint:types",
    "tsc",
  );
  return {
    tests: hasTests ? manager.test : manager.name === "bun" && "bun test",
    lint: run(script("lint")),
    types: run(typesScript) ?? (hasTypeScript && `${manager.exec} tsc --noEmit`),
  };
}

function parsePackageJson(source: string): PackageJson {
  try {
    return JSON.parse(source) ?? {};
  } catch (error) {
    throw new VouchError("invalid_input", "package.json is not valid JSON.", "Mend it, then run `vouch init` again.", {
      cause: error,
    });
  }
}

function rust(folder: Folder): Commands {
  if (!folder.has("Cargo.toml")) return {};
  const scope = /^\s*\[workspace[\].]/m.test(folder.read("Cargo.toml")) ? " --workspace" : "";
  return { tests: `cargo test${scope}`, lint: `cargo clippy${scope}`, types: `cargo check${scope}` };
}

function go(folder: Folder): Commands {
  if (!folder.has("go.mod")) return {};
  const hasLinter = folder.has(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json");
  // Without -v Go names no tests, and without -count it may replay a cached result.
  // `go vet` type-checks too, and unlike `go build` it leaves no binary in the checkout.
  return {
    tests: "go test -v -count=1 ./...",
    lint: hasLinter ? "golangci-lint run" : "go vet ./...",
    types: hasLinter && "go vet ./...",
  };
}

function python(folder: Folder): Commands {
  const manifests = [
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
    "tox.ini",
    "Pipfile",
    ...folder.list(".").filter((name) => /^requirements.*\.txt$/.test(name)),
  ];
  const isTest = (name: string) => /^test.*\.py$|_test\.py$/.test(name);
  const testFolder = ["tests", "test", "."].find((name) => folder.list(name).some(isTest));
  if (!folder.has(...manifests, "pytest.ini") && !testFolder) return {};

  const settings = folder.read(...manifests);
  const uses = (tool: string, ...files: string[]) => folder.has(...files) || new RegExp(`\\b${tool}\\b`).test(settings);
  const runner = folder.has("uv.lock")
    ? "uv run "
    : folder.has("poetry.lock")
      ? "poetry run "
      : folder.has("Pipfile")
        ? "pipenv run "
        : "";
  const environment = runner
    ? undefined
    : [".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"].find((tools) =>
        folder.has(`${tools}/python`, `${tools}/python.exe`),
      );
  const tool = (name: string) => (environment ? `${environment}/${name}` : `${runner}${name}`);
  const interpreter = tool(runner || environment || process.platform === "win32" ? "python" : "python3");

  // Tests written as plain functions would be passed over by unittest.
  const samples = testFolder ? folder.list(testFolder).filter(isTest).slice(0, 5) : [];
  const isUnittest =
    samples.length > 0 && samples.every((name) => folder.read(`${testFolder}/${name}`).includes("unittest"));
  const isPytest =
    uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py") || (samples.length > 0 && !isUnittest);
  const start = testFolder === "." || folder.has(`${testFolder}/__init__.py`) ? "" : ` -s ${testFolder}`;
  return {
    tests: isPytest ? `${interpreter} -m pytest -v` : isUnittest && `${interpreter} -m unittest discover -v${start}`,
    lint: uses("ruff", "ruff.toml", ".ruff.toml")
      ? `${tool("ruff")} check .`
      : uses("flake8", ".flake8") && tool("flake8"),
    types: uses("mypy", "mypy.ini", ".mypy.ini")
      ? `${tool("mypy")} .`
      : uses("pyright", "pyrightconfig.json") && tool("pyright"),
  };
}

function make(folder: Folder): Commands {
  const rules = folder.read("GNUmakefile", "Makefile", "makefile").matchAll(/^([\w -]+?) *::?(?![:=])/gm);
  const targets = [...rules].flatMap(([, names = ""]) => names.split(" "));
  const target = (...names: string[]) =>
    names.filter((name) => targets.includes(name)).map((name) => `make ${name}`)[0];
  return {
    tests: target("test", "tests", "check"),
    lint: target("lint"),
    types: target("typecheck", "type-check", "types"),
  };
}
