// C and C++.

import type { Ecosystem } from "../interface/interface.ts";

export const c: Ecosystem = {
  files: { source: /\.(c|cc|cpp|h)$/, skipLines: /\bGTEST_SKIP\b/ },
  commands: { edits: /clang-format( \S+)*? (-i|--in-place)/ },
  runners: [{ name: "CTest", command: /ctest/ }],
};
