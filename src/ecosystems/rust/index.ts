// Rust, with Cargo.

import type { Ecosystem } from "../interface/interface.ts";

export const rust: Ecosystem = {
  files: {
    source: /\.rs$/,
    tests: /tests?\.rs/,
    inlineTests: /#\[test\]/,
    settingsFolders: /\.cargo|\.config/,
    manifests: ["Cargo.toml"],
    reportFolders: /target/,
    reportFiles: /(^|\/)target\/(([^/]+\/)?(debug|release|doc|tmp|nextest)\/.*|CACHEDIR\.TAG|\.rust\w+\.json)/,
  },
  commands: {
    types: /cargo (\+\S+ )?check/,
    lint: /cargo (\+\S+ )?clippy/,
    openings: /cargo \S/,

    selectingFlags: /-p|--(package|lib|bins?|test|doc|manifest-path)/,
    defeatingFlags: /--no-run/,
    cosmeticVariables: /RUST_BACKTRACE/,

    installers: /cargo/,
    formatters: /cargo fmt|rustfmt/,
    fixers: /cargo/,
    edits: /cargo (fix|new|init|clean)/,
  },
  output: { failure: /^\s*(---- .* stdout ----|error\[\w+\]: )/ },
  runners: [
    { name: "cargo test", command: /cargo (\+\S+ )?test/, load: () => import("./cargo-test.ts") },
    { name: "nextest", command: /cargo (\+\S+ )?nextest run/, load: () => import("./nextest.ts") },
  ],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  toolFolders: [
    {
      program: "cargo",
      usual: ".cargo",
      variable: "CARGO_HOME",
      working: [".package-cache", ".global-cache"],
      kept: ["registry/", "git/", ".package-cache", ".package-cache-mutate"],
    },
    { program: "cargo", variable: "CARGO_TARGET_DIR" },
  ],
};
