// PHP, with Composer.

import type { Ecosystem } from "../interface/interface.ts";

export const php: Ecosystem = {
  files: {
    source: /\.php$/,
    tests: /.*Tests?\.php/,
    manifests: ["composer.json"],
    cacheFolders: /\.phpunit\.cache/,
    cacheFiles: /\.phpunit\.result\.cache|\.php[-_]cs(-fixer)?\.cache/,
  },
  commands: {
    tests: /composer( run(-script)?)? (tests?|phpunit)/,
    types: /phpstan( analy[sz]e)?|psalm/,
    lint: /phpcs|composer( run(-script)?)? lint/,
    launchers: /composer exec( --)?|php( -d ?\S+)*(?= (\.\/)?vendor\/bin\/)/,

    selectingFlags: /--(testsuite|(exclude-)?group|exclude-filter|covers|uses)/,
    defeatingFlags: /--no-configuration/,
    cosmeticVariables: /XDEBUG_MODE/,

    installers: /composer/,
    edits: /composer (require|dump-?autoload)|phpcbf|php-cs-fixer fix/,
    inlineInterpreters: /php/,
    inlineWrites: /\bfile_put_contents\b/,
  },
  output: {
    failure: /^There (was|were) \d+ (failure|error)s?:$/,
    missingDependency: /Failed opening required '[^']*vendor\/autoload\.php'/,
  },
  dependencies: {
    folders: /vendor/,
    loadPackages: () => import("./packages.ts"),
    // Composer's autoloader finds the project's source from its own real path.
    copiedIfHolds: "composer/autoload_real.php",
  },
  runners: [{ name: "PHPUnit", command: /((\.\/)?vendor\/bin\/)?phpunit/, load: () => import("./phpunit.ts") }],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  loadStandIns: () => import("./stand-ins.ts"),
  loadWatchedFiles: () => import("./watched-files.ts"),
};
