// Reads the records that pip and its kin keep beside the packages that they install.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { textOrEmpty, unlessDiskFails } from "../../system/files/files.ts";
import { unique } from "../../util/text/text.ts";
import { type InstallRecord, inOtherWorktree, type RunPlace, type StartedRun } from "../interface/run-support.ts";
import { jsonTable } from "../interface/watched-files.ts";

/** These names hold each package's version. */
const RECORD_NAMES = "\\.(dist-info|egg-info|egg-link|pth)$";

const entriesOf = (folder: string) => unlessDiskFails(() => readdirSync(folder)) ?? [];
/** What the runners' processes have noted: their folders of packages, or the files that they loaded from those. */
function noted(folder: string, key: "sites" | "files"): string[] {
  const notes = entriesOf(join(folder, "python"))
    .filter((name) => name.endsWith(".packages"))
    .flatMap((name) => textOrEmpty(join(folder, "python", name)).split("\n"));
  return unique(notes.flatMap((line) => jsonTable(line)[key]).filter((path) => typeof path === "string"));
}

function sitesOfEnvironments({ root, cwd, env }: RunPlace): string[] {
  const own = [root, cwd].flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]);
  return [...own, ...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : [])].flatMap((folder) =>
    process.platform === "win32"
      ? join(folder, "Lib", "site-packages")
      : entriesOf(join(folder, "lib")).map((python) => join(folder, "lib", python, "site-packages")),
  );
}

export function installRecords(place: RunPlace & { folder: string | undefined }): InstallRecord[] {
  const reported = place.folder === undefined ? [] : noted(place.folder, "sites");
  const sites = reported.length > 0 ? reported : unique(sitesOfEnvironments(place));
  return sites.sort().map((path) => ({ path, entries: RECORD_NAMES }));
}

/** An editable install names its folders on the lines of a `.pth` file, or in the strings of a finder. */
const EDITABLE_RECORD = /\.pth$|^(__editable__|_editable_impl_).*\.py$/;

/** In a run that Vouch starts, the reporters lead editable installs to this worktree. */
export function linksToOtherSource(place: RunPlace & { folder: string | undefined }): string[] {
  if (place.folder !== undefined) return [];
  // A finder names a module without its extension.
  const isOthers = (path: string) =>
    isAbsolute(path) &&
    !path.includes("site-packages") &&
    inOtherWorktree(place, existsSync(path) ? path : dirname(path)) !== undefined;
  return sitesOfEnvironments(place)
    .flatMap((site) => entriesOf(site).flatMap((name) => (EDITABLE_RECORD.test(name) ? join(site, name) : [])))
    .filter((record) =>
      textOrEmpty(record)
        .split(/['"\r\n]/)
        .some(isOthers),
    );
}

export function editedPackages({ folder }: StartedRun): string[] {
  const loaded = new Set(noted(folder, "files"));
  return noted(folder, "sites").flatMap((site) =>
    entriesOf(site)
      .filter((name) => name.endsWith(".dist-info"))
      .flatMap((name) => unlessDiskFails(() => editedIn(site, join(site, name), loaded)) ?? []),
  );
}

function editedIn(site: string, info: string, loaded: ReadonlySet<string>): string[] {
  // A distribution patches files after their record is written.
  if (/^(conda|debian|dpkg|rpm)\b/.test(textOrEmpty(join(info, "INSTALLER")))) return [];
  const record = join(info, "RECORD");
  const installed = statSync(record).mtimeMs;
  return [...textOrEmpty(record).matchAll(/^(.+\.py),sha256=([\w-]+)=*,(\d+)\r?$/gm)].flatMap(
    ([, path = "", hash, size]) => {
      const file = resolve(site, path);
      if (!loaded.has(file)) return [];
      const stats = statSync(file);
      const isSuspect = stats.mtimeMs > installed || stats.size !== Number(size);
      return isSuspect && createHash("sha256").update(readFileSync(file)).digest("base64url") !== hash ? file : [];
    },
  );
}
