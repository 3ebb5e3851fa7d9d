// Lua, which is known only by the names of its files.

import type { Ecosystem } from "../interface/interface.ts";

export const lua: Ecosystem = {
  files: { source: /\.lua$/ },
};
