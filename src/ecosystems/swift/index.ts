// Swift, with its package manager.

import type { Ecosystem } from "../interface/interface.ts";

export const swift: Ecosystem = {
  files: { source: /\.swift$/, tests: /.*Tests?\.swift/ },
  runners: [{ name: "swift test", command: /swift test/ }],
};
