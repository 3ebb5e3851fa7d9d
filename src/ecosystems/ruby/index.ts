// Ruby, with Bundler.

import type { Ecosystem } from "../interface/interface.ts";

export const ruby: Ecosystem = {
  files: { source: /\.rb$/, tests: /test[-_][^/]*\.rb/, skipLines: /\b(pending|xit|xdescribe)\b/ },
  commands: {
    launchers: /bundle exec/,
    installers: /gem|bundle/,
    fixers: /rubocop/,
    edits: /ruby( \S+)*? -[pnlaw0]*i\S*/,
    fileInterpreters: /ruby/,
    inlineInterpreters: /ruby/,
    inlineWrites: /\bFile\.(write|delete)\b/,
  },
  dependencies: { folders: /vendor/ },
  runners: [{ name: "RSpec", command: /rspec/, load: () => import("./rspec.ts") }],
};
