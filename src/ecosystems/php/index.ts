// PHP, with Composer.

import type { Ecosystem } from "../interface/interface.ts";

export const php: Ecosystem = {
  files: { source: /\.php$/, tests: /.*Tests?\.php/, skipLines: /\bmarkTestSkipped\b/ },
  commands: { inlineInterpreters: /php/, inlineWrites: /\bfile_put_contents\b/ },
  dependencies: { folders: /vendor/ },
  runners: [{ name: "PHPUnit", command: /phpunit/, load: () => import("./phpunit.ts") }],
};
