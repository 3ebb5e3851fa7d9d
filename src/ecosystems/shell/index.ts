// Shell scripts, and their tests.

import type { Ecosystem } from "../interface/interface.ts";

export const shell: Ecosystem = {
  files: {
    source: /\.(sh|bash|bats)$/,
    tests: /(test[-_][^/]*|tests?)\.sh|.*\.bats/,
    skipLines: /\bset \+e\b/,
    scripts: /.*\.(sh|bash|ps1|bat|cmd)/,
  },
  commands: {
    lint: /shellcheck/,
    openings: /(sh|bash) \S/,
    edits: /shfmt( \S+)*? -w/,
    fileInterpreters: /(ba|z)?sh/,
  },
  output: { missingDependency: /: [\w.-]+: (command )?not found$/ },
};
