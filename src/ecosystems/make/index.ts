// Make, whose targets may wrap the commands of any other ecosystem.

import type { Ecosystem } from "../interface/interface.ts";

export const make: Ecosystem = {
  files: { manifests: ["GNUmakefile", "Makefile", "makefile"] },
  commands: {
    tests: /make (tests?|check)/,
    types: /make type-?check/,
    lint: /make lint/,
    openings: /make (test|check)\b/,
    edits: /make (install|uninstall|clean|fmt|format)/,
  },
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadWatchedFiles: () => import("./watched-files.ts"),
};
