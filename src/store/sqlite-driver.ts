import { existsSync, readFileSync } from "node:fs";
import { join, toNamespacedPath } from "node:path";
import type Database from "better-sqlite3";
import { messageOf, VouchError } from "../core/errors/errors.ts";

/** Set by the CLI's build: the version of better-sqlite3 whose JavaScript is in the bundle. */
declare const BUNDLED_SQLITE: string | undefined;

const unsupported = (message: string, hint: string, cause?: unknown) =>
  new VouchError("unsupported_runtime", message, hint, { cause });

let loadedAddon: string | undefined;

/**
 * Loads the addon without `require`, which would first resolve a path that is already known. The driver's types allow
 * only a path as the result.
 */
function loadAddon(path: string): string {
  if (loadedAddon === undefined) {
    const module = { exports: {} };
    process.dlopen(module, toNamespacedPath(path));
    loadedAddon = module.exports as string;
  }
  return loadedAddon;
}

/** Loads the native SQLite module, with a clear error where it cannot work. Returns the function that opens a file. */
export async function loadSqlite(): Promise<(file: string | Buffer) => Database.Database> {
  // The CLI's bundle has a `require` already, and `node:module` takes a millisecond to load.
  const load = typeof require === "function" ? require : (await import("node:module")).createRequire(import.meta.url);
  const folder = load.resolve
    .paths("better-sqlite3")
    ?.map((modules) => join(modules, "better-sqlite3"))
    .find((path) => existsSync(path));
  const { version } = JSON.parse(
    readFileSync(folder ? join(folder, "package.json") : load.resolve("better-sqlite3/package.json"), "utf8"),
  ) as { version: string };
  // Version 13 crashes the process on Node 20 instead of throwing, so it is refused before it loads.
  if (Number.parseInt(version, 10) >= 13 && Number.parseInt(process.versions.node, 10) < 22) {
    throw unsupported(
      `better-sqlite3 ${version} needs Node 22, and this is Node ${process.versions.node}.`,
      "Upgrade Node, or install Vouch again under this Node.",
    );
  }

  // Finding the module's dozen files takes longer than a whole query, so the bundled copy is used where its version
  // matches.
  const addon = join(folder ?? "", "build", "Release", "better_sqlite3.node");
  const isBundled =
    typeof BUNDLED_SQLITE === "string" && BUNDLED_SQLITE === version && folder !== undefined && existsSync(addon);
  const Sqlite = isBundled ? (await import("better-sqlite3")).default : (load("better-sqlite3") as typeof Database);
  return (file) => {
    try {
      return new Sqlite(file, { timeout: 0, nativeBinding: isBundled ? loadAddon(addon) : undefined });
    } catch (error) {
      if (error instanceof Sqlite.SqliteError) throw error;
      const hint = "Run `npm rebuild better-sqlite3` where Vouch is installed, with install scripts allowed.";
      throw unsupported(`The SQLite module did not load: ${messageOf(error).split("\n")[0]}`, hint, error);
    }
  };
}
