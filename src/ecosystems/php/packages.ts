import type { Packages } from "../interface/packages.ts";
import { jsonTable, keys } from "../interface/watched-files.ts";

export const files: Packages["files"] = [
  // The autoloader is generated on installation too.
  {
    name: /^composer\.json$/,
    needs: (text) => keys(jsonTable, "require", "require-dev", "autoload", "autoload-dev")(text, ""),
  },
  { name: /^composer\.lock$/, needs: (text) => keys(jsonTable, "packages", "packages-dev")(text, "") },
];

export const installer: Packages["installer"] = (folder) =>
  folder.isInstalled("composer") ? ["composer", "install", "--no-interaction"] : undefined;
