// Perl, whose tests print TAP.

import type { Ecosystem } from "../interface/interface.ts";

export const perl: Ecosystem = {
  files: { source: /\.(pl|t)$/ },
  commands: { edits: /perl( \S+)*? -[pnlaw0]*i\S*/, fileInterpreters: /perl/, inlineInterpreters: /perl/ },
};
