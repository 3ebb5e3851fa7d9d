import { relative, resolve } from "node:path";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const rules = globSync("test/ledger/rules/*.test.ts").sort();
const opensLedger = (file) => file.endsWith("-ledger.test.ts");

// Tests that spawn the built CLI never see a mutant, and those that run git cost seconds for each. The quickest go first.
const TESTS = [
  "test/core/receipt.test.ts",
  "test/doc-review/freshness.test.ts",
  ...rules.filter((file) => !opensLedger(file)),
  ...rules.filter(opensLedger),
];

const nameOf = (file) => relative(".", file).replaceAll(/\W/g, "-");

/** Each mutant gets a new worker, which loads a bundle several times faster than the modules one by one. */
const bundled = {
  name: "bundled-tests",
  enforce: "pre",
  async buildStart() {
    await build({
      entryPoints: TESTS.map((file) => ({ in: file, out: nameOf(file) })),
      // As deep as test/support, which finds the project by its own path.
      outdir: "test/.bundled",
      bundle: true,
      splitting: true,
      format: "esm",
      platform: "node",
      mainFields: ["module", "main"],
      external: ["vitest", "better-sqlite3", "pg", "@vscode/tree-sitter-wasm"],
      banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    });
  },
  load: (id) =>
    id.endsWith(".test.ts") ? `import ${JSON.stringify(resolve(`test/.bundled/${nameOf(id)}.js`))};` : null,
};

class AsListed extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => TESTS.findIndex((file) => moduleId.endsWith(file));
    return files.toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  plugins: [bundled],
  test: {
    include: TESTS,
    globalSetup: ["test/support/scratch.ts"],
    provide: { postgresSocket: null, runners: [] },
    server: { deps: { external: [/\/\.bundled\//] } },
    sequence: { sequencer: AsListed },
    tags: [{ name: "slow" }],
    isolate: false,
    testTimeout: 30_000,
    maxWorkers: 1,
  },
});
