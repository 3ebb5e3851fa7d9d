import { type CautionSigns, firstGroups } from "../interface/source/caution-signs.ts";
import { tomlTable, valueAtDottedPath } from "../interface/watched-files.ts";

const packagesIn = (requirements: string) =>
  firstGroups(/^\s*([A-Za-z\d][\w.-]*)\s*(?=[[<>=!~;@(#]|$)/gm)(requirements).map((name) =>
    name.toLowerCase().replace(/[_.]/g, "-"),
  );

function inPyproject(text: string): string[] {
  const at = (path: string) => Object(valueAtDottedPath(tomlTable(text), path) ?? {});
  const lists = ["project.dependencies", "project.optional-dependencies", "dependency-groups"].map(at);
  const requirements = [...lists.flatMap(Object.values).flat(), ...Object.keys(at("tool.poetry.dependencies"))];
  return packagesIn(requirements.filter((one) => typeof one === "string").join("\n"));
}

const quotedIn = (text: string) => firstGroups(/["']([^"'\n]*)["']/g)(text).join("\n");

/** Lists that are written out: in the call of `setup`, or in a variable that is named for them. */
const inSetupScript = (text: string) =>
  firstGroups(/require(?:s|ments)?\s*=\s*[[({]((?:"[^"\n]*"|'[^'\n]*'|[^\])}"'])*)/gi)(
    text.replace(/#.*|["'][\w-]+["']\s*:/g, ""),
  ).flatMap((list) => packagesIn(quotedIn(list)));

const inSetupSettings = (text: string) =>
  firstGroups(/^install_requires\s*=(.*(?:\r?\n[ \t].*)*)/gm)(text).flatMap(packagesIn);

const LINTER_SECTION =
  /^\[+(tool[.:])?(ruff|lint|flake8|pylint|mypy|pyright|messages control|(extend-)?per-file)|^[^[]/i;
const RULE_LIST =
  /^[ \t]*(?:lint\.)?(?:(?:extend[-_])?ignore|per[-_]file[-_]ignores|disable(?:_error_code)?)[ \t]*=[ \t]*(\[[^\]]*|.*(?:\n[ \t].*)*)/gm;

function silencedRules(text: string): string[] {
  const sections = text.replace(/#.*|\r/g, "").split(/^(?=\[)/m);
  return sections
    .filter((section) => LINTER_SECTION.test(section))
    .flatMap((section) => {
      const lists = firstGroups(/^.*per-file-ignores\]/.test(section) ? /=\s*(\[[^\]]*)/g : RULE_LIST)(section);
      const rules = lists.flatMap((list) => list.split(/[\s,:"'[{}=]+/)).filter((word) => /^\w[\w-]*$/.test(word));
      const modules = /^\[mypy-(.*)\]|^module\s*=\s*(\[[^\]]*|.*)/m
        .exec(section)
        ?.slice(1)
        .join("")
        .match(/[\w.*]+/g);
      const isUnchecked = /^ignore_errors\s*=\s*true/im.test(section);
      return [...rules, ...(isUnchecked ? (modules ?? ["*"]).map((name) => `ignore_errors for ${name}`) : [])];
    });
}

export const signs: CautionSigns = {
  suppression:
    /#\s*(type:\s*ignore|noqa|(pyright|ty):\s*ignore|mypy:\s*ignore-errors|pylint:\s*disable|(ruff|flake8):\s*noqa|nosec|pragma:\s*no cover)/,
  // In a class, the same bodies mark an abstract method. A decorator may mark an overload or a command group.
  stub: /(?<!^@.*\n)^(async )?def \w+\([^)]*\)[^\n]*:\n(\s+"""[^"]*"""\n)?\s+(pass|\.\.\.|raise NotImplementedError\b.*)\n(?!\n*[ \t])|^[ \t]*(async )?def \w+\([^)]*\)[^\n]*:\n(\s+"""[^"]*"""\n)?\s+(#\s*(TODO|FIXME)\b.*\s+(pass|\.\.\.)$|(pass|\.\.\.|return( None)?|raise NotImplementedError\b[^#\n]*?)[ \t]*#\s*(TODO|FIXME)\b)/,
  silencers: [
    {
      path: /(^|\/)(pyproject\.toml|\.?ruff\.toml|\.?mypy\.ini|setup\.cfg|tox\.ini|\.flake8|\.?pylintrc)$/,
      namesIn: silencedRules,
    },
  ],
  swallowedError:
    /^[ \t]*except( \(?(Base)?Exception\)?( as \w+)?)?:\s*(pass|continue|\.\.\.|return( None| False| True| \[\]| \{\}| ""| 0)?)[ \t]*$|\bsuppress\((Base)?Exception\)/,
  manifests: [
    { path: /(^|\/)pyproject\.toml$/, namesIn: inPyproject },
    { path: /(^|\/)setup\.py$/, namesIn: inSetupScript },
    { path: /(^|\/)setup\.cfg$/, namesIn: inSetupSettings },
    {
      path: /(^|\/)requirements([^/]*|\/[^/]+)\.(txt|in)$/,
      // A compiled file also lists what the project's own dependencies need.
      namesIn: (text) => (/^\s+# via\b/m.test(text) ? [] : packagesIn(text)),
    },
  ],
};
