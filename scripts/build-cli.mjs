// Builds the `vouch` executable: a small launcher, and one file with the program's chunks. docs/architecture.md explains why.
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "rolldown";

const versionOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).version;

/** V8 takes ASCII in quickest, and a chunk's length is then the same in characters and in bytes. */
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function bundle(input, define, output) {
  const built = await build({
    input,
    platform: "node",
    // `pg` and the models' SDKs are large and seldom used. `bindings` is never called: see src/store/sqlite-driver.ts.
    external: ["pg", /^@ai-sdk\//, "bindings"],
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20", define },
    write: false,
    output: {
      format: "cjs",
      comments: false,
      ...output,
    },
  });
  return built.output;
}

/** Returns the paths of the modules that went into it. */
export async function buildCli() {
  const chunks = await bundle(
    { cli: "src/cli/main.ts", hook: "src/hooks/main.ts" },
    { "import.meta.url": "__filename", BUNDLED_SQLITE: JSON.stringify(versionOf("node_modules/better-sqlite3")) },
    // A chunk runs as a script, where `import()` does not exist.
    {
      entryFileNames: "[name]",
      chunkFileNames: "[name]",
      dynamicImportInCjs: false,
      externalLiveBindings: false,
      generatedCode: { symbols: false },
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
