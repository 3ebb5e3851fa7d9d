import type { DetectedCommand, DetectedCommands, ProjectFolder } from "../interface/detector.ts";

const LAUNCHERS = [
  { file: "uv.lock", program: "uv" },
  { file: "poetry.lock", program: "poetry" },
  { file: "Pipfile", program: "pipenv" },
];

const isTest = (name: string) => /^test.*\.py$|_test\.py$/.test(name);

export function detect(folder: ProjectFolder): DetectedCommands {
  const manifests = [
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
    "tox.ini",
    "Pipfile",
    ...folder.list(".").filter((name) => /^requirements.*\.txt$/.test(name)),
  ];
  const testFolder = ["tests", "test", "."].find((name) => folder.list(name).some(isTest));
  const isGuess = !folder.has(...manifests, "pytest.ini");
  if (isGuess && !testFolder) return {};

  const mentionOf = (tool: string, ...files: string[]) =>
    files.find((file) => folder.has(file)) ??
    manifests.find((file) => new RegExp(`\\b${tool}\\b`).test(folder.read(file)));
  const launcher = LAUNCHERS.find(({ file, program }) => folder.has(file) && folder.isInstalled(program))?.program;
  const environment = [".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"].find((tools) =>
    folder.has(`${tools}/python`, `${tools}/python.exe`),
  );
  function tool(name: string): string {
    if (launcher) return `${launcher} run ${name}`;
    const isOnlyOnPath =
      !folder.has(`${environment}/${name}`, `${environment}/${name}.exe`) && folder.isInstalled(name);
    return environment && !isOnlyOnPath ? `${environment}/${name}` : name;
  }
  const check = (name: string, words: string, ...files: string[]): DetectedCommand | undefined => {
    const from = mentionOf(name, ...files);
    return from === undefined ? undefined : { run: `${tool(name)}${words}`, from };
  };
  const interpreter = tool(launcher || environment || process.platform === "win32" ? "python" : "python3");
  // With no environment of its own, a package under src/ is not found, or an installed release is tested in its place.
  const needsPath =
    interpreter === "python3" &&
    folder.list("src").some((name) => folder.has(`src/${name}/__init__.py`)) &&
    !/^pythonpath\b/m.test(folder.read(...manifests, "pytest.ini"));
  const python = needsPath ? `env PYTHONPATH=src ${interpreter}` : interpreter;

  function tests(): DetectedCommand | undefined {
    // unittest would skip tests that are written as plain functions.
    const samples = testFolder ? folder.list(testFolder).filter(isTest).slice(0, 5) : [];
    const from = mentionOf("pytest", "pytest.ini", "conftest.py", "tests/conftest.py");
    if (!from && samples.length === 0) return undefined;
    const lacking = launcher ? undefined : LAUNCHERS.find(({ file }) => folder.has(file))?.program;
    const source = from ?? `the tests in ${testFolder === "." ? "the top folder" : testFolder}`;
    const found = { from: lacking ? `${source}, without ${lacking} since that is not installed` : source, isGuess };
    if (!from && samples.every((name) => folder.read(`${testFolder}/${name}`).includes("unittest"))) {
      const start = testFolder === "." || folder.has(`${testFolder}/__init__.py`) ? "" : ` -s ${testFolder}`;
      return { ...found, run: `${python} -m unittest discover -v${start}`, needs: [launcher ?? interpreter] };
    }
    return {
      ...found,
      run: `${python} -m pytest -v`,
      needs: launcher ? [launcher] : [interpreter, environment ? `${environment}/pytest` : "pytest"],
    };
  }
  return {
    tests: tests(),
    lint: check("ruff", " check .", "ruff.toml", ".ruff.toml") ?? check("flake8", "", ".flake8"),
    types: check("mypy", " .", "mypy.ini", ".mypy.ini") ?? check("pyright", "", "pyrightconfig.json"),
  };
}
