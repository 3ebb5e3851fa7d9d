// The variables that can make Python or its test runners load other code or run other tests.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { pathWithin } from "../../system/files/files.ts";
import type { RunPlace, VariableRule } from "../interface/run-support.ts";

/** Options that change only what pytest shows, how it shares the work out, or that make it stricter. */
const HARMLESS_OPTIONS = [
  /-[vqsxl]+|-r ?[a-zA-Z]+|-n ?\w+/,
  /-p ?no:(cacheprovider|sugar|randomly)|-W ?error\S*|-o ?(cache_dir|console_output_style|junit_\w+|log_\w+)=\S+/,
  /--(verbose|quiet|exitfirst|showlocals|full-trace|no-header|no-summary|no-cov|disable-warnings|cache-clear|strict[\w-]*)/,
  /--(ff|failed-first|nf|new-first|cov-branch|cov-append|cov(=\S+)?)/,
  /--(color|code-highlight|tb|capture|show-capture|verbosity|durations(-min)?|maxfail|numprocesses|maxprocesses|dist)[= ]\S+/,
  /--(timeout|basetemp|junit-?xml|junit-prefix|html|cov-(report|fail-under)|log-[\w-]+)[= ]\S+/,
];

const ONLY_HARMLESS = new RegExp(`^\\s*((${HARMLESS_OPTIONS.map(({ source }) => source).join("|")})(\\s+|$))*$`);

/** The project's own source is measured, and installed packages have their records. */
function listsKnownCode(list: string, { root, cwd, files }: RunPlace): boolean {
  return list.split(delimiter).every((entry) => {
    const path = resolve(cwd, entry);
    const own = pathWithin(root, path);
    const isMeasured = own !== undefined && (path === root || files.some((file) => file.startsWith(`${own}/`)));
    return isMeasured || /[\\/](site|dist)-packages$/.test(path) || !existsSync(path);
  });
}

export const variables: VariableRule[] = [
  { name: /PYTEST_ADDOPTS/, isHarmless: (options) => ONLY_HARMLESS.test(options) },
  { name: /PYTHONPATH/, isHarmless: listsKnownCode },
  // Optimising takes `assert` statements out.
  { name: /PYTHONOPTIMIZE/, isHarmless: (level) => level === "0" },
  // This keeps a machine's own plugins out, and pytest refuses settings that need one.
  { name: /PYTEST_DISABLE_PLUGIN_AUTOLOAD/, isHarmless: () => true },
  { name: /PYTEST_PLUGINS|PYTHONHOME|PYTHONUSERBASE/ },
  { name: /TOXENV|TOX_SKIP_ENV|NOXSESSION/ },
  // Letting more variables through changes no test by itself, and each of those has its own rule.
  {
    name: /TOX_OVERRIDE/,
    isHarmless: (value) => value.split(";").every((override) => /^[\w.:-]*\.pass_?env\+=|^$/.test(override)),
  },
];
