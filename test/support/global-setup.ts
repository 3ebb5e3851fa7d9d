import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { postgresBinaries, startPostgres } from "../../scripts/postgres.mjs";

async function availableRunners() {
  // Each ecosystem's `toolchain.ts` gives the commands that show its runners to be installed.
  const folder = new URL("../ecosystems/", import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith("toolchain.ts"));
  const modules = await Promise.all(files.map((path) => import(new URL(path, folder).href)));
  const probes = Object.assign(
    { "git-lfs": ["git", "lfs", "version"], jj: ["jj", "--version"], bwrap: ["bwrap", "--dev-bind", "/", "/", "true"] },
    ...modules.map(({ PROBES }) => PROBES),
  );
  const found = Object.keys(probes).filter((name) => spawnSync(probes[name][0], probes[name].slice(1)).status === 0);
  const missing = Object.keys(probes).filter((name) => !found.includes(name));
  if (missing.length > 0 && process.env.CI)
    throw new Error(`Not installed, and under CI not to be skipped: ${missing}`);
  if (missing.length > 0) console.warn(`\nSKIPPED: the tests that run ${missing.join(", ")}, which were not found.\n`);
  return found;
}

export default async function setup(project) {
  const binaries = postgresBinaries();
  if (!binaries && process.env.CI)
    throw new Error("PostgreSQL is not installed, and under CI its tests may not be skipped.");
  const warn = () =>
    console.warn(
      `\n${"!".repeat(78)}\nSKIPPED: every test on PostgreSQL, because its initdb was not found.\n${"!".repeat(78)}\n`,
    );

  const folder = join(project.getProvidedContext().scratch, "pg");
  const stop = binaries ? startPostgres(binaries, folder).stop : warn;
  project.provide("runners", await availableRunners());
  project.provide("postgresSocket", binaries ? folder : null);
  if (!binaries) warn();
  return () => void stop();
}
