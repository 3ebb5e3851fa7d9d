// Builds the `vouch` executable: a small launcher, and one file that holds the program's chunks.
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";

/** Few commands need the first two, which are installed. `bindings` is never called: see src/store/sqlite-driver.ts. */
const EXTERNAL = ["pg", "undici", "bindings"];

/** These use all of zod. If they shared the bundled copy, it would grow, and every command loads that. */
const WITH_INSTALLED_ZOD = /node_modules[\\/]@(ai-sdk|modelcontextprotocol)[\\/]/;

const isExternal = (id, importer) => EXTERNAL.includes(id) || (/^zod\b/.test(id) && WITH_INSTALLED_ZOD.test(importer));

/**
 * The code that everyday commands and hooks start from. Modules that the same roots import share a chunk, since one large
 * chunk loads sooner than many small ones, and no root then loads what only another needs. All other code is split at
 * each `import()`.
 */
const ROOTS = {
  hook: ["cli/builtins/hook.ts"],
  shell: ["checkout/hook-handlers/shell-call.ts"],
  session: ["ledger/contracts/session-state.ts"],
  cli: ["cli/cli.ts"],
  ledger: ["ledger/ledger.ts"],
  tasks: ["cli/commands/tasks/index.ts", "ledger/task-views/list.ts"],
  add: ["ledger/workflow/create.ts"],
  show: ["cli/commands/show/index.ts", "ledger/read/read.ts"],
  proof: [
    "checkout/facts/measure-task.ts",
    "ledger/proof/proof-plan.ts",
    "ledger/proof/status.ts",
    "ledger/requirements/check.ts",
  ],
  scan: ["checkout/facts/facts.ts", "checkout/snapshot/checkout-scan.ts", "checkout/requirements/check.ts"],
  search: ["cli/commands/search/index.ts", "ledger/search/search.ts"],
};

/** The guard loads these at once: each ecosystem's watched files, and what its `index.ts` loads for its runners. */
function runnerFiles() {
  const files = readdirSync("src/ecosystems", { recursive: true }).map(
    (file) => `ecosystems/${file.replaceAll("\\", "/")}`,
  );
  const loadedBy = (index) =>
    [...readFileSync(`src/${index}`, "utf8").matchAll(/load: \(\) => import\("(.+?)"\)/g)].map(([, file]) =>
      join(index, "..", file),
    );
  return [
    ...files.filter((file) => file.endsWith("/watched-files.ts")),
    ...files.filter((file) => file.endsWith("/index.ts")).flatMap(loadedBy),
  ];
}

/** What judges a run. It joins no other root's chunks, so only the modules that no root imports are grouped for it. */
const JUDGE = ["checkout/runner/harness-run.ts"];

/**
 * Returns the function that names a module's chunk after the roots that import it, directly or not. What nearly every
 * command needs is not split further. Most hooks need neither the ledger nor the command line.
 */
function chunkNamer() {
  let reached;
  let judging;
  let reading;
  const importedBy = (files, graph) => {
    const ids = new Set(files.map((file) => realpathSync(`src/${file}`)));
    for (const id of ids) for (const next of graph.getModuleInfo(id)?.importedIds ?? []) ids.add(next);
    return ids;
  };
  return (id, graph) => {
    // The entry of zod exports these too, but only the servers and the help use them.
    if (/zod.*json-schema/.test(id)) return null;
    // Hooks need this too, and must not load the command line for it.
    if (id.endsWith("credential-files.ts")) return null;
    reached ??= Object.entries(ROOTS).map(([root, files]) => [root, importedBy(files, graph)]);
    const roots = reached.filter(([, ids]) => ids.has(id)).map(([root]) => root);
    const isCommon =
      roots.includes("hook") || (roots.includes("shell") && (roots.includes("cli") || roots.includes("ledger")));
    if (isCommon && roots.length > 1) return "base";
    if (roots.includes("ledger")) return "ledger";
    if (roots.includes("cli")) return "for-cli";
    if (roots.length > 0) return `for-${roots.join("-")}`;
    judging ??= importedBy(JUDGE, graph);
    reading ??= importedBy(runnerFiles(), graph);
    return judging.has(id) ? "judge" : reading.has(id) ? "runners" : null;
  };
}

const versionOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8")).version;

/** V8 reads ASCII fastest, and a chunk's length is then the same in characters as in bytes. */
const toAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

const EXPORTED_GETTER =
  /^Object\.defineProperty\(exports, ['"]([\w$]+)['"], \{\s*enumerable: true,\s*get: function ?\(\) \{\s*return ([\w$]+);\s*\}\s*\}\);/gm;
const FIXED_BINDING = /^(?:const |(?:async )?function\*? |class |var (?=[\w$]+ = class\b))([\w$]+)/gm;

/** Chunks share each binding through a getter, which is slow to define. One that never changes can be a plain property. */
const plainExports = {
  name: "plain-exports",
  renderChunk(code) {
    const fixed = new Set([...code.matchAll(FIXED_BINDING)].map(([, name]) => name));
    return code.replace(EXPORTED_GETTER, (getter, key, name) =>
      fixed.has(name) ? `exports.${key} = ${name};` : getter,
    );
  },
};

async function bundle(input, define, output) {
  const built = await build({
    input,
    platform: "node",
    preserveEntrySignatures: "allow-extension",
    external: isExternal,
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20", define },
    // The registry loads every operation by `import()`, even one that a root imports already.
    checks: { ineffectiveDynamicImport: false },
    plugins: [plainExports],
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

/** Of two chunks that import each other, one would run before the other has set its exports. */
function refuseCycles(chunks) {
  const imports = new Map(chunks.map(({ fileName, imports }) => [fileName, imports]));
  const sound = new Set();
  const visit = (name, path) => {
    if (path.includes(name))
      throw new Error(`These chunks import each other: ${[...path.slice(path.indexOf(name)), name].join(", ")}`);
    if (sound.has(name)) return;
    for (const next of imports.get(name) ?? []) visit(next, [...path, name]);
    sound.add(name);
  };
  for (const name of imports.keys()) visit(name, []);
}

/** Returns the paths of the bundled modules. */
export async function buildCli() {
  const chunks = await bundle(
    { cli: "src/cli/cli.ts", hook: "src/cli/builtins/hook.ts" },
    { "import.meta.url": "__filename", BUNDLED_SQLITE: JSON.stringify(versionOf("node_modules/better-sqlite3")) },
    {
      entryFileNames: "[name]",
      chunkFileNames: "[name]",
      codeSplitting: { groups: [{ name: chunkNamer(), debugName: "roots" }], includeDependenciesRecursively: false },
      // A chunk runs as a script, where `import()` does not exist.
      dynamicImportInCjs: false,
      externalLiveBindings: false,
    },
  );
  refuseCycles(chunks);
  let [text, index, line] = ["", "", 0];
  for (const { fileName, code } of chunks) {
    const wrapped = `(function (exports, require, __filename) {\n${toAscii(code)}\n});\n`;
    index += `|${fileName}:${text.length},${wrapped.length},${line}`;
    text += wrapped;
    line += wrapped.split("\n").length - 1;
  }
  index += "|";
  writeFileSync("dist/chunks.js", `${text}// ${index}\n`);

  const hash = createHash("sha256").update(text).digest("hex").slice(0, 16);
  const [launcher] = await bundle(
    "src/launcher/launcher.ts",
    { BUILD: JSON.stringify({ version: versionOf("."), hash, index: [text.length + "// ".length, index.length] }) },
    { banner: "#!/usr/bin/env node" },
  );
  writeFileSync("dist/vouch.cjs", launcher.code);
  chmodSync("dist/vouch.cjs", 0o755);
  return chunks.flatMap(({ moduleIds }) => moduleIds);
}
