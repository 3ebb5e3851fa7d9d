// A throw-away PostgreSQL cluster, for the tests and the benchmarks.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";

const NOBODY = 65534;

export function postgresBinaries() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  const onPath = which.sync("initdb", { nothrow: true });
  const folders = [
    ...versions.map((version) => join(debian, version, "bin")),
    ...(onPath ? [dirname(realpathSync(onPath))] : []),
  ];
  return folders.find((folder) => existsSync(join(folder, "initdb")));
}

export const postgresUrl = (socket, database) => `postgres://vouch@/${database}?host=${encodeURIComponent(socket)}`;

/** Starts a throw-away cluster that listens only on a socket in `folder`. */
export function startPostgres(binaries, folder, settings = "-c fsync=off") {
  mkdirSync(folder);
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, NOBODY, NOBODY);
  const data = join(folder, "data");
  const run = (program, ...args) =>
    execFileSync(join(binaries, program), args, { cwd: folder, env: { LC_ALL: "C" }, stdio: "pipe", ...user });
  const start = () =>
    run(
      "pg_ctl",
      "start",
      "-w",
      "-D",
      data,
      "-l",
      join(folder, "log"),
      "-o",
      `-k ${folder} -c listen_addresses= ${settings}`,
    );
  run("initdb", "--auth=trust", "--no-sync", "--username=vouch", "--encoding=UTF8", data);
  start();
  // `stop` acts like a crash, so the next `start` recovers from the write-ahead log.
  return { start, stop: () => run("pg_ctl", "stop", "-w", "-D", data, "-m", "immediate") };
}
