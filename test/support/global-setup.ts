import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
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

export default function setup(project) {
  const binaries = postgresBinaries();
  if (!binaries && process.env.CI)
    throw new Error("PostgreSQL is not installed, and under CI its tests may not be skipped.");
  const warn = () =>
    console.warn(
      `\n${"!".repeat(78)}\nSKIPPED: every test on PostgreSQL, because its initdb was not found.\n${"!".repeat(78)}\n`,
    );

  const folder = join(project.getProvidedContext().scratch, "pg");
  const stop = binaries ? startPostgres(binaries, folder) : warn;
  project.provide("runners", availableRunners());
  project.provide("postgresSocket", binaries ? folder : null);
  if (!binaries) warn();
  return () => void stop();
}
