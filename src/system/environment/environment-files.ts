// Finds a checkout's environment files. Git is not asked, since they are mostly ignored.

import { readdirSync, statSync } from "node:fs";
import { sep } from "node:path";
import { LIMITS } from "../../core/input/limits.ts";
import { isEnvironmentFile } from "../../core/secrets/credential-files.ts";
import { SETTLING_TIME, unlessDiskFails } from "../files/files.ts";

const NOT_THE_PROJECTS =
  /^(\.(?!devcontainer|config|docker|envs|vercel)|(node_modules|vendor|target|venv|__pycache__)$)/;

interface Listing {
  changedAt: number;
  files: string[];
  folders: string[];
}

/** One command needs several filters, and each would list the same folders. */
const listings = new Map<string, Listing>();

function listingOf(folder: string): Listing {
  const { ctimeMs: changedAt, nlink } = statSync(folder);
  const known = listings.get(folder);
  if (known?.changedAt === changedAt) return known;
  // A folder with two links has no subfolders, which spares asking for the type of each entry.
  const entries = nlink === 2 ? undefined : readdirSync(folder, { withFileTypes: true });
  const listing = {
    changedAt,
    files: (entries?.map(({ name }) => name) ?? readdirSync(folder)).filter(isEnvironmentFile),
    folders:
      entries?.flatMap((entry) => (entry.isDirectory() && !NOT_THE_PROJECTS.test(entry.name) ? entry.name : [])) ?? [],
  };
  if (Date.now() - changedAt > SETTLING_TIME) listings.set(folder, listing);
  return listing;
}

/** Searches the nearest folders first, since it stops at a limit. */
export function environmentFiles(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[root], []];
  for (const folder of folders) {
    const listing = unlessDiskFails(() => listingOf(folder));
    const paths = (names: string[] = []) => names.map((name) => folder + sep + name);
    files.push(...paths(listing?.files));
    folders.push(...paths(listing?.folders.slice(0, LIMITS.environmentFolders - folders.length)));
  }
  // A password manager may serve one as a pipe, which would wait for its user.
  return files.filter((file) => unlessDiskFails(() => statSync(file).isFile()));
}
