import type { ProjectFolder } from "../interface/detector.ts";
import type { Packages } from "../interface/packages.ts";
import { jsonTable } from "../interface/watched-files.ts";
import { managerOf } from "./detector.ts";

const NEEDS = ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions", "workspaces"];

function inManifest(text: string): unknown {
  const manifest = jsonTable(text);
  const named = NEEDS.filter((key) => Object.keys(manifest[key] ?? {}).length > 0);
  return named.length > 0 ? named.map((key) => [key, manifest[key]]) : undefined;
}

/** The project's own entries change with its version, which installs nothing. */
function inNpmLock(text: string): unknown {
  const { packages, dependencies } = jsonTable(text);
  const installed = Object.entries(packages ?? {}).filter(([path]) => path.includes("node_modules/"));
  return installed.length > 0 ? installed : dependencies;
}

export const files: Packages["files"] = [
  { name: /^package\.json$/, needs: inManifest },
  { name: /^(package-lock|npm-shrinkwrap)\.json$/, needs: inNpmLock },
  { name: /^(pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/, needs: (text) => text },
];

export function installer(folder: ProjectFolder): string[] | undefined {
  const { name } = managerOf(folder);
  if (!folder.isInstalled(name)) return undefined;
  // Later versions of Yarn take this flag for their `--immutable`.
  if (name !== "npm") return [name, "install", "--frozen-lockfile"];
  const isLocked = folder.has("package-lock.json", "npm-shrinkwrap.json");
  return ["npm", ...(isLocked ? ["ci"] : ["install", "--no-package-lock"]), "--no-audit", "--no-fund"];
}

export function isLacking(copy: ProjectFolder, checkout: ProjectFolder): boolean {
  const { dependencies, devDependencies } = jsonTable(copy.read("package.json"));
  const locked = new Map(Object.entries(jsonTable(copy.read("package-lock.json")).packages ?? {}));
  return [dependencies, devDependencies]
    .flatMap((names) => Object.keys(names ?? {}))
    .some((name) => {
      const folder = `node_modules/${name}`;
      const { version } = (locked.get(folder) ?? {}) as { version?: string };
      return (
        !checkout.has(folder) ||
        (version !== undefined && version !== jsonTable(checkout.read(`${folder}/package.json`)).version)
      );
    });
}
