import { type CautionSigns, firstGroups } from "../interface/source/caution-signs.ts";
import { tomlTable, valueAtDottedPath } from "../interface/watched-files.ts";

const namesIn = (requirements: string) =>
  firstGroups(/^\s*([A-Za-z\d][\w.-]*)\s*(?=[[<>=!~;@(#]|$)/gm)(requirements).map((name) =>
    name.toLowerCase().replace(/[_.]/g, "-"),
  );

function inPyproject(text: string): string[] {
  const at = (path: string) => Object(valueAtDottedPath(tomlTable(text), path) ?? {});
  const lists = ["project.dependencies", "project.optional-dependencies", "dependency-groups"].map(at);
  const requirements = [...lists.flatMap(Object.values).flat(), ...Object.keys(at("tool.poetry.dependencies"))];
  return namesIn(requirements.filter((one) => typeof one === "string").join("\n"));
}

export const signs: CautionSigns = {
  suppression:
    /#\s*(type:\s*ignore|noqa|(pyright|ty):\s*ignore|mypy:\s*ignore-errors|pylint:\s*disable|(ruff|flake8):\s*noqa|nosec|pragma:\s*no cover)/,
  // In a class, the same bodies mark an abstract method. A decorator may mark an overload or a command group.
  stub: /(?<!^@.*\n)^(async )?def \w+\([^)]*\)[^\n]*:\n(\s+"""[^"]*"""\n)?\s+(pass|\.\.\.|raise NotImplementedError\b.*)\n(?!\n*[ \t])/,
  swallowedError:
    /^[ \t]*except( \(?(Base)?Exception\)?( as \w+)?)?:\s*(pass|continue|\.\.\.|return( None| False| True| \[\]| \{\}| ""| 0)?)[ \t]*$|\bsuppress\((Base)?Exception\)/,
  manifests: [
    { path: /(^|\/)pyproject\.toml$/, packagesIn: inPyproject },
    {
      path: /(^|\/)requirements([^/]*|\/[^/]+)\.(txt|in)$/,
      // A compiled file also lists what the project's own dependencies need.
      packagesIn: (text) => (/^\s+# via\b/m.test(text) ? [] : namesIn(text)),
    },
  ],
};
