// Python, with pip, uv, Poetry and their kin.

import { lstatSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Ecosystem } from "../interface/interface.ts";

export const python: Ecosystem = {
  files: {
    source: /\.py$/,
    tests: /(test[-_][^/]*|tests?|conftest)\.py|.*\.ambr/,
    tooling: /requirements[^/]*\.txt/,
    otherSnapshots: /\.ambr$/,
    buildScripts: /(setup|noxfile|fabfile|manage|__main__)\.py/,
    manifests: ["pyproject.toml", "setup.py"],
    cacheFolders: /__pycache__|\.(pytest|mypy|ruff)_cache|\.(hypothesis|tox|nox|venv)|[^/]+\.egg-info/,
    cacheFiles: /[^/]*\.pyc|\.coverage(\.[^/]+)?/,
    reportFolders: /htmlcov/,
    reportFiles: /\/(coverage_html\w*\.js|status\.json)/,
  },
  commands: {
    tests: /tox|python[\d.]* tests?\/\S+\.py/,
    types: /mypy|pyright/,
    lint: /flake8|pylint|ruff check/,
    launchers: [/uvx( --?[\w-]+)*/, /(uv|poetry|pipenv|pdm|hatch) run/, /python[\d.]* -m/],
    toolPaths: /(^|[\\/])Scripts[\\/][^\\/]+$/,
    openings: /(pytest|python3?) \S/,

    wholeSuite: /discover/,
    selectingFlags: /-k.*|-m|--(lf|last-failed|rootdir)/,
    defeatingFlags: /-k|--(co|collect-only|deselect|exit-zero|snapshot-update)/,
    valueFlags: /-[Wn]|--(tb|maxfail|durations)/,
    cosmeticVariables: /PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE/,

    installers: /pip3?|pipx|uv( pip)?|poetry/,
    formatters: /black|isort|ruff format/,
    fixers: /ruff/,
    snapshotUpdaters: /pytest/,
    edits: /(autopep8|yapf)( \S+)*? (-i|--in-place)/,
    reads: /pip3? (ls|list|show|view|why|outdated|freeze)/,
    fileInterpreters: /python[\d.]*/,
    inlineInterpreters: /python[\d.]*/,
    inlineWrites: [
      /\.(write_text|write_bytes|touch)\s*\(/,
      /\b(os\.(remove|replace|makedirs)|shutil\.(copy\w*|move|rmtree))\b/,
    ],
  },
  output: {
    failure: /^\s*(=+ (FAILURES|ERRORS) =+|Traceback )/,
    missingDependency: /No module named /,
  },
  dependencies: {
    folders: /\.?venv/,
    loadPackages: () => import("./packages.ts"),
    // An editable install of the project points at the checkout, so the copy must come first on Python's path.
    variablesFor: (root, { PYTHONPATH }, checkouts) => ({
      PYTHONPATH: [join(root, "src"), root, PYTHONPATH].filter(Boolean).join(delimiter),
      // With this, the reporters also lead the packages in other folders to the copy.
      VOUCH_COPY: JSON.stringify([...checkouts, root]),
      // uv would point the checkout's environment, to which the copy links, at the copy.
      ...(lstatSync(join(root, ".venv"), { throwIfNoEntry: false })?.isSymbolicLink() && { UV_NO_SYNC: "1" }),
    }),
  },
  runners: [
    { name: "pytest", command: /pytest|py\.test/, load: () => import("./pytest.ts") },
    { name: "unittest", command: /unittest/, load: () => import("./unittest.ts") },
  ],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  loadStandIns: () => import("./stand-ins.ts"),
  loadWatchedFiles: () => import("./watched-files.ts"),
  toolFolders: [
    { program: "uv", variable: "UV_CACHE_DIR" },
    { program: "pip", variable: "PIP_CACHE_DIR" },
  ],
};
