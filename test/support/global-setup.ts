import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";

const NOBODY = 65534;

function postgresBinaries() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const onPath = which.sync("initdb", { nothrow: true });
  const folders = [
    ...versions.map((version) => join(debian, version, "bin")),
    ...(onPath ? [dirname(realpathSync(onPath))] : []),
  ];
  return folders.find((folder) => existsSync(join(folder, "initdb")));
}

/** Starts a throw-away cluster that listens only on a socket in `folder`. Returns the function that stops it. */
function startPostgres(binaries, folder) {
  mkdirSync(folder);
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, NOBODY, NOBODY);
  const data = join(folder, "data");
  const run = (program, ...args) =>
    execFileSync(join(binaries, program), args, { cwd: folder, env: { LC_ALL: "C" }, stdio: "pipe", ...user });
  run("initdb", "--auth=trust", "--no-sync", "--username=vouch", "--encoding=UTF8", data);
  run(
    "pg_ctl",
    "start",
    "-w",
    "-D",
    data,
    "-l",
    join(folder, "log"),
    "-o",
    `-k ${folder} -c listen_addresses= -c fsync=off`,
  );
  return () => run("pg_ctl", "stop", "-w", "-D", data, "-m", "immediate");
}

/** Where version managers keep their toolchains, which a new home folder would hide; and a build cache for Go. */
function toolchains(scratch) {
  const { RUSTUP_HOME = join(homedir(), ".rustup"), PYENV_ROOT = join(homedir(), ".pyenv") } = process.env;
  return {
    RUSTUP_HOME,
    PYENV_ROOT,
    GOCACHE: join(scratch, "go-cache"),
    GOPROXY: "off",
    CGO_ENABLED: "0",
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  };
}

function availableRunners() {
  const probes = {
    pytest: ["python3", "-m", "pytest", "--version"],
    cargo: ["cargo", "--version"],
    go: ["go", "version"],
  };
  const found = Object.keys(probes).filter((name) => spawnSync(probes[name][0], probes[name].slice(1)).status === 0);
  const missing = Object.keys(probes).filter((name) => !found.includes(name));
  if (missing.length > 0 && process.env.CI)
    throw new Error(`Not installed, and under CI not to be skipped: ${missing}`);
  if (missing.length > 0) console.warn(`\nSKIPPED: the tests that run ${missing.join(", ")}, which were not found.\n`);
  return found;
}

export default function setup({ provide }) {
  const binaries = postgresBinaries();
  if (!binaries && process.env.CI)
    throw new Error("PostgreSQL is not installed, and under CI its tests may not be skipped.");
  const warn = () =>
    console.warn(
      `\n${"!".repeat(78)}\nSKIPPED: every test on PostgreSQL, because its initdb was not found.\n${"!".repeat(78)}\n`,
    );

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "vouch-test-")));
  chmodSync(scratch, 0o755);
  const stop = binaries ? startPostgres(binaries, join(scratch, "pg")) : warn;
  provide("scratch", scratch);
  provide("toolchains", toolchains(scratch));
  provide("runners", availableRunners());
  provide("postgresSocket", binaries ? join(scratch, "pg") : null);
  if (!binaries) warn();
  return async () => {
    stop();
    await rm(scratch, { recursive: true, force: true });
  };
}
