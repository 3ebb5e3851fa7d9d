import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { inject } from "vitest";
import { PROJECT_ROOT } from "./sandbox.ts";

const ENTRY = join(PROJECT_ROOT, "dist", "lib", "index.js");

let bundling = null;

async function bundle() {
  const outdir = mkdtempSync(join(inject("scratch"), "library-"));
  const url = JSON.stringify(pathToFileURL(ENTRY));
  await build({
    entryPoints: [ENTRY],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    external: ["@ai-sdk/*", "bindings", "pg-native"],
    // What is not bundled, such as SQLite's native part, is looked for from the library's own place.
    define: { "import.meta.url": url },
    banner: { js: `const require = (await import("node:module")).createRequire(${url});` },
    logLevel: "error",
  });
  return pathToFileURL(join(outdir, "index.mjs"));
}

/** The URL of the built library as a bundle, which each of many processes loads far sooner than its modules. */
export function bundledLibrary() {
  bundling ??= bundle();
  return bundling;
}
