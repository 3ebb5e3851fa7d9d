import type { DetectedCommands, ProjectFolder } from "../interface/detector.ts";

export function detect(folder: ProjectFolder): DetectedCommands {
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

  // unittest would skip tests that are written as plain functions.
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
