import { writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { textOrEmpty } from "../../system/files/files.ts";
import type { InstallRecord, RunPlace, StartedRun, VariableRule } from "../interface/run-support.ts";

export { narrowingSettings } from "./local-settings.ts";

/** The folders in which PHP's packages and version managers keep its settings. */
const INSTALLATION = /^$|^\/(etc|opt|nix\/store|usr(\/local)?\/(etc|lib))\/|\/(\.phpenv|\.asdf|mise|[Hh]erd(-lite)?)\//;

export const variables: VariableRule[] = [
  {
    name: /PHPRC|PHP_INI_SCAN_DIR/,
    isHarmless: (value) =>
      value.split(delimiter).every((folder) => INSTALLATION.test(folder) && !folder.includes("..")),
  },
  { name: /COMPOSER/, isHarmless: (value, { files }) => files.includes(value) },
  { name: /COMPOSER_(VENDOR_DIR|BIN_DIR|SKIP_SCRIPTS)|SYMFONY_PHPUNIT_(DIR|REQUIRE)|SYMFONY_PHPUNIT_SKIPPED_TESTS/ },
];

export function prepare(run: StartedRun): void {
  if (!run.readsTests) return;
  const folder = run.installReporters("php");
  // Single quotes are the only ones in which an ini file expands nothing, and they cannot be escaped.
  if (folder.includes("'")) return;
  writeFileSync(join(folder, "vouch.ini"), `auto_prepend_file = '${join(folder, "prepend.php")}'\n`);
  // An empty entry stands for PHP's own folder, while an empty variable turns that off.
  const { PHP_INI_SCAN_DIR: others } = run.env;
  run.env.PHP_INI_SCAN_DIR = others === "" ? folder : [others ?? "", folder].join(delimiter);
}

export const editedPackages = ({ folder }: StartedRun): string[] =>
  textOrEmpty(join(folder, "php", "edited.txt")).match(/.+/g) ?? [];

export const installRecords = ({ root, files }: RunPlace): InstallRecord[] =>
  files
    .filter((path) => basename(path) === "composer.json")
    .map((path) => ({ path: join(root, dirname(path), "vendor/composer/installed.json") }));

export const toolchain = ({ files, argv }: RunPlace): string[][] =>
  files.some((path) => /^(composer\.json|phpunit(\.dist)?\.xml(\.dist)?)$/.test(path)) ||
  /^(php|phpunit|composer)$/.test(basename(argv[0] ?? ""))
    ? [["php", "--version"]]
    : [];
