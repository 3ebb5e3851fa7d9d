import { basename, isAbsolute, join, resolve } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import { escapeRegExp } from "../../util/text/escape.ts";
import { unique } from "../../util/text/text.ts";
import { keepVariable } from "../interface/kept-variable.ts";
import {
  appendOption,
  type InstallRecord,
  prependPath,
  type RunPlace,
  type StartedRun,
  type VariableRule,
} from "../interface/run-support.ts";

/** Whether a value consists of these options alone. */
const onlyOptions = (...options: RegExp[]) => {
  const pattern = new RegExp(`^(?:(?:${options.map(({ source }) => source).join("|")})(?: |$))*$`);
  return (value: string) => pattern.test(value.trim().replace(/\s+/g, " "));
};

export const variables: VariableRule[] = [
  {
    name: /RUBYOPT/,
    isHarmless: onlyOptions(
      /-[wU]|-W\S*|-[EK]\S+|--(\w+-)?encoding=\S+|--verbose|--backtrace-limit=\S+|--parser=\S+/,
      /--[myrz]?jit\S*|--(enable|disable|debug)[-=]([myrz]?jit|frozen[-_]string[-_]literal|did_you_mean|error_highlight)/,
      // `bundle exec` sets this one.
      /-r ?(\S*\/)?bundler\/setup|-r ?rubygems/,
    ),
  },
  { name: /RUBYLIB/, isHarmless: (value) => /^[^:;]*\/(bundler-[\d.]+\/lib|lib\/ruby\/[\w./]+)$/.test(value) },
  {
    name: /SPEC_OPTS/,
    isHarmless: onlyOptions(
      /-[bcw]|--(no-|force-)?colou?r|--tty|--backtrace|--warnings|--(no-)?fail-fast(=\d+)?/,
      /(-f ?|-o ?|--(format|out|order|seed|deprecation-out)[ =])\S+|(-p|--(no-)?profile)([ =]\d+)?/,
    ),
  },
  {
    name: /TEST_?OPTS?/,
    isHarmless: onlyOptions(
      /-[vpbf]|--(verbose(=\w+)?|pride|show-skips|backtrace|fail-fast|(no-)?(use-)?color)|(-s|--seed)[ =]?\d+/,
    ),
  },
  // Rake's tasks take a file or pattern from these. CI often sets TEST as a mere switch.
  { name: /TEST|SPEC/, isHarmless: (value) => /^(true|false|yes|no|[01])$/i.test(value) },
  // Minitest's Rake task takes these for its filters and arguments. A number in N is its count of workers.
  { name: /[NXA]/, isHarmless: (value) => /^\d+$/.test(value) },
  { name: /DEFAULT_TEST(_EXCLUDE)?|RUBYGEMS_GEMDEPS/ },
  { name: /RAKEOPT/, isHarmless: onlyOptions(/-[tvqsm]|--(trace|backtrace|verbose|quiet|silent)|(-j|--jobs)[ =]?\d*/) },
  {
    // Another Gemfile of the project is as much its content as the usual one.
    name: /BUNDLE_GEMFILE/,
    isHarmless: (value, { root, cwd, files }) => files.some((path) => join(root, path) === resolve(cwd, value)),
  },
];

export function prepare(run: StartedRun): void {
  if (!run.readsTests) return;
  const folder = run.installReporters("ruby");
  // RUBYOPT has no quoting. A whole path is still preferred, since it survives a test that resets RUBYLIB.
  const hasSpace = /\s/.test(folder);
  if (hasSpace) run.env.RUBYLIB = prependPath(folder, run.env.RUBYLIB);
  const entry = `-r${hasSpace ? "" : `${folder}/`}vouch_reporter`;
  run.env.RUBYOPT = appendOption(run.env.RUBYOPT, entry);
  if (hasSpace) return;
  keepVariable(run, {
    name: "RUBYOPT",
    entry,
    restored: "$RUBYOPT $entry",
    programs: ["ruby", "bundle", "rake", "rspec"],
    folder: join(folder, "bin"),
    setIn: /(^|\/)package\.json$/,
  });
}

const reported = (folder: string, name: string) => unique(textOrEmpty(join(folder, "ruby", name)).match(/.+/g) ?? []);

export const editedPackages = ({ folder }: StartedRun): string[] => reported(folder, "edited.txt");

/** Gems may lie anywhere, among those of other projects. So the record is the installed versions of those that the run loaded. */
export function installRecords({ folder }: { folder: string | undefined }): InstallRecord[] {
  const gems = (folder ? reported(folder, "gems.txt") : []).sort().map((line) => line.split("\t"));
  return gems.flatMap(([name = "", path = ""]) =>
    isAbsolute(path) ? { path, entries: `^${escapeRegExp(name)}-\\d` } : [],
  );
}

export const toolchain = ({ files, argv }: RunPlace): string[][] =>
  files.some((path) => /^(Gemfile|Rakefile|\.rspec|[^/]+\.gemspec)$/.test(path)) ||
  /^(ruby|rspec|rake|bundle)$/.test(basename(argv[0] ?? ""))
    ? [["ruby", "--version"]]
    : [];
