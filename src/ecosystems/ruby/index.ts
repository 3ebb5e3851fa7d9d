// Ruby, with Bundler and Rake.

import type { Ecosystem } from "../interface/interface.ts";

export const ruby: Ecosystem = {
  files: {
    source: /\.rb$/,
    tests: /test[-_][^/]*\.rb/,
    manifests: ["Gemfile"],
    cacheFiles: /\.rspec_status|spec\/examples\.txt|coverage\/\.resultset\.json(\.lock)?/,
  },
  commands: {
    tests: /rake (test|spec)|rails test/,
    types: /srb tc|steep check/,
    lint: /rubocop|standardrb|rake (rubocop|standard)/,
    launchers: /bundle exec/,
    openings: /bundle exec \S/,

    wholeSuite: /(\.\/)?spec\/?/,
    selectingFlags: /--(example(-matches)?|tag|(exclude-)?pattern|only-failures|next-failure)/,
    defeatingFlags: /--(failure|error)-exit-code/,
    valueFlags: /--(seed|order)/,

    installers: /gem|bundle/,
    fixers: /rubocop|standardrb/,
    edits: [/ruby( \S+)*? -[pnlaw0]*i\S*/, /rubocop( \S+)*? (-[aA]|--auto-?correct(-all)?)/],
    fileInterpreters: /ruby/,
    inlineInterpreters: /ruby/,
    inlineWrites: /\bFile\.(write|delete)\b/,
  },
  output: {
    failure: /^\s*\d+\) (Failure|Error):$/,
    missingDependency: /Bundler::GemNotFound|Could not find .* in locally installed gems|bundler: command not found/,
  },
  dependencies: {
    // Bundler's local settings say where it has installed the gems.
    folders: /vendor|vendor\/bundle|\.bundle/,
  },
  runners: [
    { name: "RSpec", command: /rspec/, load: () => import("./rspec.ts") },
    { name: "minitest", command: /minitest/, load: () => import("./minitest.ts") },
    { name: "test-unit", load: () => import("./test-unit.ts") },
  ],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  loadStandIns: () => import("./stand-ins.ts"),
  loadWatchedFiles: () => import("./watched-files.ts"),
};
