import { chmodSync } from "node:fs";
import { join } from "node:path";
import type { RunSupport, StartedRun } from "../interface/run-support.ts";
import { valueAtDottedPath } from "../interface/watched-files.ts";
import { separateBuildFolders } from "./build-folders.ts";
import { type CargoConfig, configsAt, configsWithin } from "./cargo-config.ts";
import { runsIn } from "./test-logs.ts";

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
  { name: /CARGO_TARGET_\w+_RUNNER/ },
  // An alias cannot replace a built-in command, but it can replace these.
  { name: /CARGO_ALIAS_(T|CLIPPY|FMT|NEXTEST|XTASK)/ },
  { name: /CARGO_PROFILE_\w+_(DEBUG_ASSERTIONS|OVERFLOW_CHECKS)/, isHarmless: (value) => value === "true" },
  { name: /NEXTEST_(PROFILE|RETRIES|NO_TESTS)/, isHarmless: (value) => /^(default|ci|0|fail)$/.test(value) },
  // With these, snapshot libraries accept whatever the code gives.
  { name: /INSTA_UPDATE/, isHarmless: (value) => /^(no|new|auto)$/.test(value) },
  { name: /INSTA_FORCE_PASS|UPDATE_EXPECT|TRYBUILD/, isHarmless: (value) => value === "0" },
  { name: /RUSTUP_TOOLCHAIN|CARGO_BUILD_TARGET/, isHarmless: () => true },
];

const entriesAt = (configs: readonly CargoConfig[], key: string) =>
  configs.flatMap(({ table }) => Object.entries(Object(valueAtDottedPath(table, key))));

/** Whether these files choose a runner or a rustdoc, which the reporter's own would displace. */
function choosesTools(configs: readonly CargoConfig[]): boolean {
  const mayBeNative = (target: string) =>
    NATIVE_TARGETS.includes(target.toUpperCase().replaceAll("-", "_")) || target.startsWith("cfg(");
  return (
    entriesAt(configs, "target").some(([target, table]) => mayBeNative(target) && valueAtDottedPath(table, "runner")) ||
    entriesAt(configs, "build").some(([key]) => key === "rustdoc")
  );
}

function testVerbs(configs: readonly CargoConfig[]): string[] {
  const aliases = entriesAt(configs, "alias").filter(
    ([name, words]) => /^[\w-]+$/.test(name) && /^test( |$)(?!.*--config)/.test([words].flat().join(" ")),
  );
  return ["test", "t", ...aliases.map(([name]) => name)];
}

export function prepare(run: StartedRun): void {
  const configs = configsAt(run);
  separateBuildFolders(run, configs);
  if (!run.readsTests || choosesTools([...configs, ...configsWithin(run)])) return;
  const folder = run.installReporters("rust");
  for (const script of ["vouch-cargo-runner", "vouch-rustdoc"]) chmodSync(join(folder, script), 0o755);
  const runnerVariables = NATIVE_TARGETS.map((target) => `CARGO_TARGET_${target}_RUNNER`);
  run.shim(
    "cargo",
    `test_verbs='${testVerbs(configs).join(" ")}' runner_variables='${runnerVariables.join(" ")}'\n. "$folder/rust/cargo.sh"`,
  );
}

export const collect: RunSupport["collect"] = ({ folder }) => runsIn(join(folder, "rust"));

export const toolchain: RunSupport["toolchain"] = ({ files }) =>
  files.some((path) => /(^|\/)Cargo\.toml$/.test(path)) ? [["rustc", "--version"]] : [];
