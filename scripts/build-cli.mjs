// Builds the `vouch` executable: a small launcher, and one file that holds the program's chunks.
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

/**
 * These large packages stay unbundled, since few commands need them. `bindings` is never called: see
 * src/store/sqlite-driver.ts.
 */
const EXTERNAL = ["pg", /^@ai-sdk\//, /^@modelcontextprotocol\//, "bindings"];

/**
 * Each group becomes one chunk with all that it imports, except what an earlier group has taken. A group always loads
 * whole, and one large chunk loads faster than many small ones. All other code is split at each `import()`.
 */
const GROUPS = {
  base: ["src/app/workspaces.ts", "src/system/process/stdio.ts"],
  pipeline: ["src/ledger/ledger.ts"],
  hooks: ["src/hooks/hooks.ts"],
  commands: ["src/cli/cli.ts"],
};

const versionOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).version;

/** V8 reads ASCII fastest, and a chunk's length is then the same in characters as in bytes. */
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function bundle(input, define, output) {
  const built = await build({
    input,
    platform: "node",
    external: EXTERNAL,
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20", define },
    // The registry loads every operation by `import()`, even one that is already in a group.
    checks: { ineffectiveDynamicImport: false },
    write: false,
    output: {
      format: "cjs",
      comments: false,
      generatedCode: { symbols: false },
      // Stack traces need the names of functions.
      minify: { mangle: { keepNames: true }, compress: { keepNames: { function: true, class: true } } },
      ...output,
    },
  });
  return built.output;
}

/** Returns the paths of the bundled modules. */
export async function buildCli() {
  const groups = Object.entries(GROUPS).map(([name, files]) => {
    const paths = files.map((file) => realpathSync(file));
    return { name, test: (id) => paths.includes(id) };
  });
  const chunks = await bundle(
    { cli: "src/cli/cli.ts", hook: "src/hooks/hooks.ts" },
    { "import.meta.url": "__filename", BUNDLED_SQLITE: JSON.stringify(versionOf("node_modules/better-sqlite3")) },
    {
      entryFileNames: "[name]",
      chunkFileNames: "[name]",
      codeSplitting: { groups },
      // A chunk runs as a script, where `import()` does not exist.
      dynamicImportInCjs: false,
      externalLiveBindings: false,
    },
  );
  const index = {};
  let [text, line] = ["", 0];
  for (const { fileName, code } of chunks) {
    const wrapped = `(function (exports, require, __filename) {\n${toAscii(code)}\n});\n`;
    index[fileName] = [text.length, wrapped.length, line];
    text += wrapped;
    line += wrapped.split("\n").length - 1;
  }
  writeFileSync("dist/chunks.js", text);

  const hash = createHash("sha256").update(text).digest("hex").slice(0, 16);
  const [launcher] = await bundle(
    "src/launcher/launcher.ts",
    { BUILD: JSON.stringify({ version: versionOf("."), hash, chunks: index }) },
    { banner: "#!/usr/bin/env node" },
  );
  writeFileSync("dist/vouch.cjs", launcher.code);
  chmodSync("dist/vouch.cjs", 0o755);
  return chunks.flatMap(({ moduleIds }) => moduleIds);
}
