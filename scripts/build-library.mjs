// Builds dist/lib/: the library as a bundle, with its types. The compiler's own output, in dist/modules/, is not packed.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "rolldown";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** A package that is not among the dependencies is bundled, so that an install gets only the part of it that is used. */
const isDependency = (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`));

const tsc = (args, options) => execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], options);

function copyExportedTypes() {
  const listing = tsc(["--ignoreConfig", "--listFilesOnly", "--module", "nodenext", "dist/modules/index.d.ts"]);
  for (const path of String(listing)
    .match(/.+/g)
    .map((file) => relative("dist/modules", file)))
    if (!path.startsWith("..")) cpSync(join("dist/modules", path), join("dist/lib/types", path));
}

/** Returns the paths of the bundled modules. */
export async function buildLibrary() {
  tsc(["--project", "tsconfig.lib.json"], { stdio: "inherit" });
  copyExportedTypes();
  const { output } = await build({
    input: "dist/modules/index.js",
    platform: "node",
    external: isDependency,
    resolve: { mainFields: ["module", "main"] },
    checks: { ineffectiveDynamicImport: false },
    output: { dir: "dist/lib", format: "esm", comments: false, chunkFileNames: "chunks/[name]-[hash].js" },
  });
  return output.flatMap(({ moduleIds }) => moduleIds);
}
