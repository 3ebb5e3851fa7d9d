// The variables that can make Node, a package manager or a test runner load other code or run other tests.

import { delimiter, isAbsolute } from "node:path";
import { pathWithin } from "../../system/files/files.ts";
import type { RunPlace, VariableRule } from "../interface/run-support.ts";

/** Node has hundreds of options, and most only tune it. These load code, pick tests or hide failures. */
const BENDING_OPTION =
  /^(-[rC]|--(require|import|(experimental-)?loader|conditions|(experimental-(default-)?config-file|env-file|snapshot-blob|experimental-policy)[\w-]*|test-(only|name-pattern|skip-pattern|shard|update-snapshots|rerun-failures|global-setup)|unhandled-rejections(?!=(strict|throw)$)))(=|$)/;

/** Yarn's own loaders, and the debugger that VS Code attaches to its terminals. */
const TRUSTED_LOADER =
  /(^|\s)(-r|--require|--(experimental-)?loader)[= ]("[^"]*|\S*)[\\/](\.pnp\.(c?js|loader\.mjs)|ms-vscode\.js-debug[\\/]bootloader\.js)"?(?=\s|$)/g;

const onlyTunesNode = (options: string): boolean =>
  !options
    .replace(TRUSTED_LOADER, "")
    .split(/\s+/)
    .some((word) => BENDING_OPTION.test(word.replace(/["\\]/g, "").replaceAll("_", "-")));

/** Node looks here last. Images and pnpm list folders of installed packages, and a project's own folders are measured. */
const listsInstalledPackages = (list: string, { root }: RunPlace): boolean =>
  list
    .split(delimiter)
    .every(
      (path) =>
        /[\\/](node_modules|nodejs)[\\/]?$/.test(path) ||
        (isAbsolute(path) ? pathWithin(root, path) !== undefined : !path.includes("..")),
    );

const MOCHA_DISPLAY =
  /^(\s*(--(no-)?(colors?|diff|full-trace|inline-diffs|exit|bail|parallel|forbid-(only|pending))|(--(timeout|slow|jobs)|-[tsj])[= ]\w+|(--reporter|-R)[= ](spec|dot|min|list|tap|progress)))*\s*$/;

const isOff = (value: string) => /^(false|0)$/.test(value);

export const variables: VariableRule[] = [
  { name: /NODE_OPTIONS|npm_config_node[-_]options/i, isHarmless: onlyTunesNode },
  { name: /NODE_PATH/, isHarmless: listsInstalledPackages },
  {
    name: /p?npm_config_script[-_]shell/i,
    isHarmless: (shell) =>
      /^((\/usr(\/local)?|\/opt\/homebrew)?\/bin\/)?(ba|da|z)?sh$|\\(bash|cmd|pwsh)\.exe$/.test(shell),
  },
  { name: /p?npm_config_(workspace|filter)/i },
  { name: /npm_config_if[-_]present/i, isHarmless: isOff },
  { name: /MOCHA_OPTIONS/, isHarmless: (options) => MOCHA_DISPLAY.test(options) },
  { name: /JEST_JASMINE|UPDATE_SNAPSHOT|TAP_(GREP|INVERT|ONLY|SNAPSHOT)/, isHarmless: isOff },
  { name: /BUN_OPTIONS|TURBO_(ROOT_TURBO_JSON|BINARY_PATH)|NX_(WORKSPACE_ROOT_PATH|TASKS_RUNNER|RUNNER)/ },
];

/** The lines of a `.env` file that would need review as variables of a run. */
export function bendingLines(text: string): string | undefined {
  const place: RunPlace = { root: ".", cwd: ".", argv: [], env: {}, files: [], otherWorktrees: [] };
  const lines = [...text.matchAll(/^[ \t]*(?:export +)?(\w+) *= *(["']?)(.+?)\2[ \t]*$/gm)].filter(
    ([, name = "", , value = ""]) =>
      variables.some((rule) => rule.name.exec(name)?.[0] === name && !rule.isHarmless?.(value, place)),
  );
  return lines.map(([line]) => line).join("\n") || undefined;
}
