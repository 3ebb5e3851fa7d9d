// Elixir, with Mix.

import type { Ecosystem } from "../interface/interface.ts";

export const elixir: Ecosystem = {
  files: { source: /\.exs?$/ },
  runners: [{ name: "ExUnit", command: /mix test/ }],
  toolFolders: [{ program: "mix", usual: ".hex", variable: "HEX_HOME", working: ["cache.ets"], kept: ["packages/"] }],
};
