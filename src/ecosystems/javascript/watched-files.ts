import { linesOf } from "../../core/verdict/concern.ts";
import { child, descendants, parse } from "../interface/syntax.ts";
import {
  type Extract,
  jsonTable,
  linesLike,
  type ScriptFormat,
  type Scripts,
  valueAtDottedPath,
  type WatchedFile,
} from "../interface/watched-files.ts";
import { languageOf } from "./language.ts";
import { nxTargets, targetsIn } from "./nx-targets.ts";
import { packageKey } from "./runners/common.ts";
import { bendingLines } from "./variables.ts";

/** Vite's file is mostly about the build. Only its `test` and `alias` keys reach the tests. */
const viteTestKeys: Extract = async (text, path) => {
  const nodes = [...descendants(await parse(languageOf(path).grammar, text))];
  const pairs = nodes.filter((node) => node.type === "pair" && /^(test|alias)$/.test(child(node, "key")?.text ?? ""));
  return pairs.some((node) => child(node, "key")?.text === "test") ? pairs.map(({ form }) => form).join() : undefined;
};

export const settings: WatchedFile[] = [
  { path: /(^|\/)vite\.config\.[cm]?[jt]s$/, extract: viteTestKeys },

  // Runners compile the tests with these, and a plugin can take their assertions out.
  { path: /(^|\/)(\.babelrc|babel\.config)(\.(json|[cm]?[jt]s))?$/ },
  packageKey("babel"),

  { path: /(^|\/)\.npmrc$/, extract: linesLike(/^(script-shell|node-options)=/) },

  // Nx gives these to its tasks. One that lies among the tests is compared as their data.
  {
    path: /^(?!(.*\/)?(tests?|specs?|e2e|testdata|(__)?(tests|fixtures?)(__)?)\/)(.*\/)?\.env(\.(?!example|sample|template)[\w-]+)?$/,
    extract: bendingLines,
  },
];

const PACKAGE_MANAGER = /(^|[\s/])(npm|pnpm|yarn|bun|turbo|lerna|nx)(\.cmd)?(\s|$)/;
const SCRIPT_RUNNER = /\b(run-[sp]|npm-run-all|concurrently|node --run)\b/;

const packageScripts: ScriptFormat = {
  noun: "script",
  path: /(^|\/)package\.json$/,
  defaultFiles: ["package.json"],
  parse: scriptsAndTargetsOf,
  isUsedBy: (command) => PACKAGE_MANAGER.test(command) || SCRIPT_RUNNER.test(command),
  isImplied: (name, isNamed) => isNamed(name.replace(/^(pre|post)/, "")),
  // `npm t` is `npm test`, and concurrently takes `npm:lint` for `npm run lint`.
  expand: (command) => command.replace(/^(\S*npm) t\b/, "$1 test").replace(/(?<=[\s"'(){}$;&|])npm:(?=\S)/g, ""),
};

export const scripts: ScriptFormat[] = [packageScripts, nxTargets];

/** The key `nx` can give a script options, or replace it. */
function scriptsAndTargetsOf(packageJson: string): Scripts {
  const found = scriptsOf(packageJson);
  for (const [name, target] of targetsIn(valueAtDottedPath(jsonTable(packageJson), "nx.targets"), packageJson)) {
    const { text = "", lines = [] } = found.get(name) ?? {};
    const more = target.lines.filter(({ number }) => !lines.some((line) => line.number === number));
    found.set(name, { text: `${text}\n${target.text}`, lines: [...lines, ...more] });
  }
  return found;
}

function scriptsOf(packageJson: string): Scripts {
  const lines = linesOf(packageJson);
  const hasKey = (line: string, key: string) => line.replace(/"\s+:/g, '":').includes(`${JSON.stringify(key)}:`);
  // A dependency or a setting may have a script's name.
  const section = lines.slice(
    Math.max(
      0,
      lines.findIndex(({ text }) => hasKey(text, "scripts")),
    ),
  );
  const scripts = Object.entries(jsonTable(packageJson).scripts ?? {});
  return new Map(
    scripts.map(([name, text]) => {
      const named = section.filter((line) => hasKey(line.text, name));
      const written = named.find((line) => line.text.includes(JSON.stringify(text)));
      const number = (named[0] ?? section[0])?.number ?? 1;
      return [name, { text: String(text), lines: [written ?? { number, text: `${name}: ${text}` }] }];
    }),
  );
}
