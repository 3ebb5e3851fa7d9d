// Builds dist/: the library as plain modules with types, the CLI as bundles behind its launcher, and the board.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildBoard } from "./build-board.mjs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const common = { bundle: true, platform: "node", target: "node20", format: "cjs", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.lib.json"], {
  stdio: "inherit",
});

/** Puts `contents` in the place of the modules that `filter` matches. */
function standIn(name, filter, contents) {
  return {
    name,
    setup({ onResolve, onLoad }) {
      onResolve({ filter }, ({ path }) => ({ path, namespace: name }));
      onLoad({ filter: /./, namespace: name }, () => ({ contents, resolveDir: "src" }));
    },
  };
}

// `node:module` loads Node's ES module machinery, only to make a `require` that the bundle already has.
const ownRequire = standIn("own-require", /^node:module$/, "export const createRequire = () => hostRequire;");

// Kysely imports these for `withSchema` and `mergeInto`, which the ledger does not use. They are a quarter of its size.
const leanKysely = standIn(
  "lean-kysely",
  /\/(with-schema-plugin|merge-query-builder)\.js$/,
  "export const WithSchemaPlugin = undefined, MergeQueryBuilder = undefined;",
);

// Nor does it use Kysely's drivers, whose private methods keep esbuild from dropping them.
const withoutDrivers = standIn("drivers", /^\.\/dialect\/\w+\/\w+-(driver|dialect)\.js$/, "export {};");

// What the launcher's everyday commands never import. Even unused, it would cost each of them milliseconds.
const withoutRareParts = standIn(
  "rare",
  /\/(runner\/run|recheck\/recheck|project\/init|content\/(baseline|diff)|work-files\/adapters|core\/calc|listen|own-commands|progress|harness\/contract|runner\/suite)\.ts$/,
  'throw new Error("An everyday command needs a module that its bundle leaves out.");',
);

const NEEDS_MORE = 'throw Object.assign(new Error("This needs a larger bundle."), { code: "NEEDS_FULL_BUNDLE" });';

// What they import only for some tasks, and before anything is committed. The launcher starts over.
const withoutOccasionalParts = standIn(
  "occasional",
  /\/(work\/(requirement|history)|blocks|facts\/terms|for-tasks|pull-request)\.ts$/,
  NEEDS_MORE,
);

// Few projects have a glob to match, and a module is set up as soon as it is imported.
const lateGlobs = standIn(
  "late-globs",
  /^picomatch$/,
  'export default (...args) => require("picomatch/index.js")(...args);',
);

const withoutKnowledge = standIn(
  "knowledge",
  /\/knowledge(-operations)?\.ts$/,
  "export const [knowledgeOperations, listenerOperations, KNOWLEDGE_GROUPS] = [{}, {}, {}];",
);

const withoutWork = standIn(
  "work",
  /\/work-operations\.ts$|^\.\/work\.ts$/,
  "export const [workOperations, publisherOperations, WORK_GROUPS] = [{}, {}, {}];",
);

const withoutHarness = standIn(
  "harness",
  /\/(harness|contract|definition|worker|review|server|data)-operations\.ts$|^\.\/(harness|(definition|review|data)-commands|team)\.ts$/,
  `export const harnessOperations = {}, contractOperations = {}, sessionOperations = {}, HARNESS_COMMANDS = {},
    definitionOperations = {}, dispatchOperations = {}, workerOperations = {}, DEFINITION_COMMANDS = {},
    tokenOperations = {}, httpOperations = {}, TEAM_COMMANDS = {}, reviewOperations = {}, REVIEW_COMMANDS = {},
    dataOperations = {}, erasureOperations = {}, DATA_COMMANDS = {};`,
);

const withoutMcp = standIn("mcp", /\/mcp\/stdio\.ts$/, NEEDS_MORE);

const withoutHttp = standIn("http", /^\.\/(serve|showcase)\.ts$/, NEEDS_MORE);

const withoutAdministration = standIn(
  "administration",
  /\/(server|data)-operations\.ts$/,
  "export const tokenOperations = {}, httpOperations = {}, dataOperations = {}, erasureOperations = {};",
);

// Most hook calls measure nothing, and at most tell the ledger of their session. The others find that out before they
// have recorded anything, and the launcher starts over.
const withoutMeasuring = standIn(
  "measuring",
  /\/(begin-call|finish-call|briefing|reminding|facts\/files)\.ts$/,
  NEEDS_MORE,
);

const withoutShell = standIn("shell", /\/shell-call\.ts$|^\.\/config\.ts$/, NEEDS_MORE);

const onlyAttendance = standIn(
  "attendance",
  /^\.\/operations\.ts$/,
  `import { attendSession, sessionRules } from "./ledger/contract/attendance.ts";
  import { whoami } from "./ledger/identity.ts";
  export const publicOperations = {};
  export const ledgerOperations = { attend_session: attendSession, session_rules: sessionRules, identify: whoami };`,
);

async function bundleCli(outfile, options) {
  const { metafile } = await build({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    outfile,
    // These are loaded only for PostgreSQL and for a model's API, and `bindings` never: see src/store/sqlite-driver.ts.
    external: ["pg", "@ai-sdk/*", "bindings"],
    banner: { js: "(function (module, require, __filename) { var hostRequire = require;" },
    footer: { js: "})" },
    mainFields: ["module", "main"],
    // The launcher runs the bundle as a script, where `import()` and `import.meta` do not exist.
    supported: { "dynamic-import": false },
    define: {
      "import.meta.url": "__filename",
      BUNDLED_SQLITE: JSON.stringify(readJson("node_modules/better-sqlite3/package.json").version),
    },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    legalComments: "none",
    metafile: true,
    ...options,
  });
  // ASCII is the quickest for V8 to take in, and esbuild leaves regular expressions as they are written.
  const toAscii = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const code = readFileSync(outfile, "utf8").replace(/[\u0080-\uffff]/g, toAscii);
  writeFileSync(outfile, code);
  return { code, metafile };
}

const lean = [ownRequire, leanKysely, withoutDrivers];
const small = [...lean, lateGlobs, withoutRareParts, withoutOccasionalParts, withoutWork, withoutHarness];
const bundleHook = (outfile, plugins) =>
  bundleCli(outfile, {
    entryPoints: ["src/hooks/main.ts"],
    plugins: [...lean, ...plugins],
    minifyIdentifiers: true,
  });
const bundles = await Promise.all([
  bundleCli("dist/full.cjs", { plugins: lean }),
  bundleCli("dist/mcp.cjs", { plugins: [...lean, withoutHttp] }),
  bundleCli("dist/cli.cjs", { plugins: [...lean, withoutHttp, withoutMcp] }),
  bundleCli("dist/everyday.cjs", { plugins: [...small, withoutKnowledge], minifyIdentifiers: true }),
  bundleCli("dist/knowledge.cjs", { plugins: small, minifyIdentifiers: true }),
  bundleHook("dist/hook.cjs", [withoutWork, withoutAdministration]),
  bundleHook("dist/shell-hook.cjs", [withoutMeasuring, onlyAttendance]),
  bundleHook("dist/light-hook.cjs", [withoutMeasuring, onlyAttendance, withoutShell]),
]);
const inputs = Object.keys({ ...bundles[0].metafile.inputs, ...(await buildBoard()).inputs });

const hash = createHash("sha256")
  .update(bundles.map(({ code }) => code).join())
  .digest("hex")
  .slice(0, 16);
await build({
  ...common,
  entryPoints: ["src/cli/launcher.ts"],
  outfile: "dist/vouch.cjs",
  banner: { js: "#!/usr/bin/env node" },
  define: { BUILD: JSON.stringify({ version: readJson("package.json").version, hash }) },
});
chmodSync("dist/vouch.cjs", 0o755);

const bundled = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...bundled].sort().map((folder) => {
  const { name, version, license } = readJson(join(folder, "package.json"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : license}\n`;
});
writeFileSync("dist/BUNDLED-LICENSES.txt", notices.join("\n---\n\n"));
