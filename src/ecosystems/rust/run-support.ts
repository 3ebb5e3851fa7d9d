import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isWindows } from "../../system/process/groups.ts";
import type { RunSupport, StartedRun } from "../interface/run-support.ts";
import { valueAtDottedPath } from "../interface/watched-files.ts";
import { separateBuildFolders } from "./build-folders.ts";
import { type CargoConfig, configsAt, configsWithin } from "./cargo-config.ts";
import { runsIn } from "./test-logs.ts";

const RUNNER = "vouch-cargo-runner";
const RUNNER_VARIABLE = /CARGO_TARGET_\w+_RUNNER/;

/** The targets whose binaries this machine runs without help. */
const NATIVE_TARGETS = ["X86_64", "AARCH64"].flatMap((processor) =>
  ["UNKNOWN_LINUX_GNU", "UNKNOWN_LINUX_MUSL", "APPLE_DARWIN", "UNKNOWN_FREEBSD"].map((rest) => `${processor}_${rest}`),
);

/** Compiler flags that choose code, put other code in its place, or switch off checks at run time. */
const BENDING_FLAG =
  /--(cfg|extern|test-args|test-builder|(test-)?runtool|no-run|sysroot)\b|(debug[-_]assertions|overflow[-_]checks)=(n|no|off|false)\b|(^|\s)@|crate-attr/;

/** These two switch on more of a library or of its documentation, and leave out no test. */
const WIDENING_CFG = /--cfg[=\s]+(tokio_unstable|docsrs)\b/g;

export const buildsByTime = true;

export const variables: RunSupport["variables"] = [
  {
    name: /(CARGO_(ENCODED|BUILD|TARGET_\w+)_)?RUST(DOC)?FLAGS/,
    isHarmless: (value) => !BENDING_FLAG.test(value.replaceAll("\x1f", " ").replace(WIDENING_CFG, "")),
  },
  {
    name: /(CARGO_BUILD_)?RUSTC(_WORKSPACE)?_WRAPPER/,
    isHarmless: (value) => /(^|[\\/])(sccache|cachepot|clippy-driver)(\.exe)?$/.test(value),
  },
  { name: /(CARGO_BUILD_)?RUST(C|DOC)/, isHarmless: (value) => /(^|[\\/]bin[\\/])rust(c|doc)(\.exe)?$/.test(value) },
  { name: RUNNER_VARIABLE },
  // An alias cannot replace a built-in command, but it can replace these.
  { name: /CARGO_ALIAS_(T|CLIPPY|FMT|NEXTEST|XTASK)/ },
  { name: /CARGO_PROFILE_\w+_(DEBUG_ASSERTIONS|OVERFLOW_CHECKS)/, isHarmless: (value) => value === "true" },
  { name: /NEXTEST_(PROFILE|RETRIES|NO_TESTS)/, isHarmless: (value) => /^(default|ci|0|fail)$/.test(value) },
  // With these, snapshot libraries accept whatever the code gives.
  { name: /INSTA_UPDATE/, isHarmless: (value) => /^(no|new|auto)$/.test(value) },
  { name: /INSTA_FORCE_PASS|UPDATE_EXPECT|TRYBUILD/, isHarmless: (value) => value === "0" },
  { name: /RUSTUP_TOOLCHAIN|CARGO_BUILD_TARGET/, isHarmless: () => true },
];

/** Cargo takes one runner and one rustdoc. Where the user has chosen either, the console is read. */
function isTaken({ env, argv }: StartedRun, configs: readonly CargoConfig[]): boolean {
  const targets = configs.flatMap(({ table }) => Object.entries(Object(valueAtDottedPath(table, "target"))));
  const mayBeNative = (target: string) =>
    NATIVE_TARGETS.includes(target.toUpperCase().replaceAll("-", "_")) || target.startsWith("cfg(");
  return (
    Object.keys(env).some(
      (name) => env[name] && (RUNNER_VARIABLE.test(name) || /^(CARGO_BUILD_)?RUSTDOC$/.test(name)),
    ) ||
    targets.some(([target, table]) => mayBeNative(target) && valueAtDottedPath(table, "runner")) ||
    configs.some(({ table }) => valueAtDottedPath(table, "build.rustdoc")) ||
    argv.some((word) => /\b(nextest|miri)\b|\.runner\b/.test(word))
  );
}

export function prepare(run: StartedRun): void {
  const configs = configsAt(run);
  separateBuildFolders(run, configs);
  if (!run.readsTests || isWindows || isTaken(run, [...configs, ...configsWithin(run)])) return;
  const folder = run.installReporters("rust");
  for (const script of [RUNNER, "vouch-rustdoc"]) chmodSync(join(folder, script), 0o755);
  // Cargo splits a runner's path at spaces, so the scripts are found through the PATH.
  run.env.PATH = [run.env.PATH, folder].filter(Boolean).join(delimiter);
  for (const target of NATIVE_TARGETS) run.env[`CARGO_TARGET_${target}_RUNNER`] = RUNNER;
  run.env.RUSTDOC = "vouch-rustdoc";
}

export const collect: RunSupport["collect"] = ({ folder }) => runsIn(join(folder, "rust"));

export const toolchain: RunSupport["toolchain"] = ({ files }) =>
  files.some((path) => /(^|\/)Cargo\.toml$/.test(path)) ? [["rustc", "--version"]] : [];
