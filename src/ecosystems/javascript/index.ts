// JavaScript and TypeScript, on Node, Bun and Deno.

import type { Ecosystem } from "../interface/interface.ts";
import { commands } from "./commands.ts";
import { runners } from "./runners/index.ts";

export const javascript: Ecosystem = {
  files: {
    source: /\.([cm]?[jt]s|[jt]sx)$/,
    tests: [/(test[-_][^/]*|tests?)\.[cm]?[jt]s/, /.*\.snap/, /((jest|vitest)[.-]setup|setup[-.]?[tT]ests)\.\w+/],
    testFolders: /__tests__|__mocks__/,
    testDataFolders: /__snapshots__|__fixtures__/,
    tooling: /\.eslintrc[^/]*|\.prettier[^/]*|tsconfig[^/]*\.json|package-lock\.json/,
    snapshots: { path: /\.snap$/, entry: /^exports\[(?:`(.*?)`\] = )?/m },
    otherSnapshots: /(^|\/)__(\w+_)?snapshots__\/|\.[cm]?[jt]sx?(\.snapshot$|-snapshots\/)/,
    buildScripts: /([Gg]runt|[Gg]ulp|[Jj]ake)file\.\w+/,
    manifests: ["package.json"],
    cacheFolders: /node_modules|\.(nyc_output|turbo|nx|wireit|parcel-cache)/,
    cacheFiles: /[^/]*\.tsbuildinfo|\.(eslint|stylelint)cache/,
    reportFolders: /playwright-report/,
    reportFiles: [/\/(prettify|sorter|block-navigation)\.js/, /(^|\/)playwright-report\/.*/, /\/error-context\.md/],
  },
  commands,
  output: {
    failure: [/^\s*([✖✗✘×●] |\d+ failing$)/, /⎯ Failed \w+ \d+ ⎯/, / error TS\d+/, /^\s+\d+:\d+\s+error\b/],
    noise: [/^\s+(at |❯ ).*(node:|node_modules)/, /^\s+.*\(node:[\w/]+:\d+:\d+\)$/, /^\s+node:[\w/]+:\d+:\d+$/],
    missingDependency: /Cannot find (package|module) '[\w@]/,
    // A build that comes from a cache is no run of the check, so only tasks that are named like a check count.
    replay: [
      /^\S+[:#](test|lint|type-?check|check-types)[\w:-]*: cache hit\b/,
      /^(> |\S+ +)nx run \S+:(test|lint|type-?check)\S* +\[(local cache|remote cache|existing outputs match)/,
      /^cache hit(?: \(.*\))?, (?:replaying|suppressing) logs.* [\da-f]{16}\b/,
      /^✅ Ran 0 scripts and skipped [1-9]/,
    ],
  },
  dependencies: {
    folders: /node_modules/,
    loadPackages: () => import("./packages.ts"),
    neverSearched: "node_modules",
    linksEntriesOf: (folder) => /(^|\/)node_modules(\/@[^/]+)?$/.test(folder),
    caches: /^\.(cache|vite|tmp)/,
    isOwnPackage: (path, target) => path.includes("node_modules/") && !target.includes("node_modules"),
  },
  runners,
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  loadStandIns: () => import("./stand-ins.ts"),
  loadWatchedFiles: () => import("./watched-files.ts"),
  toolFolders: [
    { program: "npm", usual: ".npm", variable: "npm_config_cache", working: ["_"], kept: ["_cacache/"] },
    { program: "pnpm", usual: process.platform === "darwin" ? "Library/pnpm/store" : ".local/share/pnpm/store" },
    { program: "yarn", usual: ".yarn/berry", variable: "YARN_GLOBAL_FOLDER" },
    { program: "bun", usual: ".bun/install/cache", variable: "BUN_INSTALL_CACHE_DIR" },
  ],
};
