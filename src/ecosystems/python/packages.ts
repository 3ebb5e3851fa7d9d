import type { Packages } from "../interface/packages.ts";
import { keys, linesLike, tomlTable } from "../interface/watched-files.ts";

const IN_PYPROJECT = [
  "project.dependencies",
  "project.optional-dependencies",
  "dependency-groups",
  "tool.poetry.dependencies",
  "tool.poetry.group",
];

/** A quoted or indented requirement with a version, as in `"click>=8"`. */
const REQUIREMENT = /^["']?[\w.[\],-]+([<>!~]=?|==)\d|(install|extras|tests)_requires?=/;

export const files: Packages["files"] = [
  { name: /^pyproject\.toml$/, needs: (text) => keys(tomlTable, ...IN_PYPROJECT)(text, "") },
  { name: /^(.*requirements.*\.txt|(poetry|uv|pdm|Pipfile)\.lock)$/, needs: (text) => linesLike(/./)(text, "") },
  { name: /^setup\.(py|cfg)$/, needs: (text) => linesLike(REQUIREMENT)(text, "") },
];

/** Vouch cannot know which extras and files a project's tests need, so it installs nothing itself. */
export const installer: Packages["installer"] = (_, [program = ""]) =>
  /^(uv|uvx|tox|nox|hatch)$/.test(program) ? "by-check" : undefined;
