import { join } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import { NESTED_RUN, type RunPlace, type RunSupport, type StartedRun } from "../interface/run-support.ts";
import { isGoSource, isGoTest, mayLeaveOut } from "./build-constraints.ts";
import { addProbes } from "./probes.ts";

/** Flags that change how Go builds or prints, and not what is tested. */
const HARMLESS_FLAG =
  /^--?((v|x|a|p|json|race|msan|asan|trimpath|buildvcs|buildmode|modcacherw|mod|work|cover\w*|timeout|parallel|shuffle|failfast|fullpath|pgo)(=.*)?|count=[1-9]\d*|(ld|gc)flags=(all=)?(-[swNl] ?)*)$/;

const flagsIn = (value: string) => [...(value.match(/'[^']*'|"[^"]*"|\S+/g) ?? [])];

function isHarmlessFlag(quoted: string, place: RunPlace): boolean {
  const flag = quoted.replace(/^['"]|['"]$/g, "");
  // Each of these is also a build tag. Source often has a twin for it, while a test is simply left out.
  const tag = /^--?(race|msan|asan)(=(true|1))?$/.exec(flag)?.[1];
  return HARMLESS_FLAG.test(flag) && !(tag && mayLeaveOut({ on: tag }, place, isGoTest));
}

/** Go's names for this machine, where Node has others. */
const GO_NAMES: Record<string, string> = {
  win32: "windows",
  sunos: "solaris",
  x64: "amd64",
  ia32: "386",
  ppc64: "ppc64le",
};

const buildsAsFor = (own: string) => (value: string, place: RunPlace) => {
  const off = GO_NAMES[own] ?? own;
  return value === off || !mayLeaveOut({ on: value, off }, place, isGoSource);
};

const isGoProject = ({ files }: RunPlace) => files.some((path) => /(^|\/)go\.mod$/.test(path));

export const variables: RunSupport["variables"] = [
  { name: /GOFLAGS/, isHarmless: (value, place) => flagsIn(value).every((flag) => isHarmlessFlag(flag, place)) },
  // Another workspace can put other code in the place of any module.
  {
    name: /GOWORK/,
    isHarmless: (value, { root, files }) =>
      /^(off|auto)$/.test(value) || files.some((path) => join(root, path) === value),
  },
  { name: /GOEXPERIMENT/ },
  {
    name: /CGO_ENABLED/,
    isHarmless: (value, place) => value !== "0" || !mayLeaveOut({ off: "cgo" }, place, isGoSource),
  },
  { name: /GOOS/, isHarmless: buildsAsFor(process.platform) },
  { name: /GOARCH/, isHarmless: buildsAsFor(process.arch) },
  { name: /GODEBUG|GOTOOLCHAIN/, isHarmless: () => true },
  { name: /GORACE/, isHarmless: (value) => !/\bexitcode=0\b/.test(value) },
];

/** The GOFLAGS that `go env -w` has saved. */
function savedFlags({ GOENV, HOME = "", XDG_CONFIG_HOME, APPDATA = "" }: StartedRun["env"]): string[] {
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(HOME, "Library", "Application Support"),
    win32: APPDATA,
  };
  const file = GOENV || join(folders[process.platform] ?? (XDG_CONFIG_HOME || join(HOME, ".config")), "go", "env");
  const saved = file === "off" ? "" : textOrEmpty(file);
  return flagsIn([...saved.matchAll(/^GOFLAGS=(.*)/gm)].at(-1)?.[1] ?? "");
}

export function prepare(run: StartedRun): void {
  // No receipt would show a saved flag, so one that narrows the run is left out. Build tags more often widen it.
  const saved = run.env.GOFLAGS ? [] : savedFlags(run.env);
  const kept = saved.filter((flag) => isHarmlessFlag(flag, run) || /^--?tags=/.test(flag));
  // Go takes an empty variable for an unset one.
  if (saved.length > 0) run.env.GOFLAGS = kept.join(" ") || " ";

  addProbes(run, run.installReporters("go"));
  run.shim(
    "go",
    `case $1 in -C) verb=$3 ;; -C=*) verb=$2 ;; *) verb=$1 ;; esac
[ "$verb" = test ] && [ -z "$${NESTED_RUN}" ] && exec "$node" "$folder/go/go-test.cjs" "$folder" "$@"
case $verb in build | install | run) [ -z "$${NESTED_RUN}" ] && : >"$folder/go/built" ;; esac
exec go "$@"`,
  );
}

export const toolchain: RunSupport["toolchain"] = (place) => (isGoProject(place) ? [["go", "version"]] : []);

/** Go checks other modules against go.sum, which is in the snapshot. */
export const installRecords: RunSupport["installRecords"] = ({ root, files }) =>
  files
    .filter((path) => /(^|\/)go\.mod$/.test(path))
    .map((path) => ({ path: join(root, path, "..", "vendor", "modules.txt") }));
