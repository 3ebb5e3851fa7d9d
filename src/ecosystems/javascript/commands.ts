import type { CommandPatterns } from "../interface/interface.ts";

export const commands: CommandPatterns = {
  tests: [/(npm|pnpm|yarn|bun)( run)? test(:[\w:-]+)?/, /npm t/],
  types: [/(npm|pnpm|yarn|bun)( run)? (type-?check|types|check-types)(:[\w:-]+)?/, /tsc/],
  lint: [/(npm|pnpm|yarn|bun)( run)? lint(:[\w:-]+)?/, /eslint|oxlint|biome (check|lint|ci)/],
  launchers: [
    /(npx|bunx|pnpx)( --?[\w-]+)*/,
    /(pnpm|yarn|npm) exec( --)?/,
    /(pnpm|yarn)(?= (vitest|jest|mocha|tsc|eslint|biome)\b)/,
  ],
  toolPaths: /(^|[\\/])\.bin[\\/][^\\/]+$/,
  openings: /(npm|npx|pnpm|yarn|bun) \S|node -/,

  selectingFlags: [/-[gtw]/, /--(changed|related|onlyChanged|findRelatedTests|shard|project|prefix|testPathPatterns?)/],
  defeatingFlags: [
    /--(if-present|script-shell|show-?[cC]onfig|print-config|noCheck)/,
    /-[gt]|--(f?grep|test-(name|skip)-pattern|test-only|testNamePattern|testPathIgnorePatterns)/,
  ],
  // To the TypeScript compiler, `-v` means "print the version and check nothing".
  defeats: (word, argv) => word === "-v" && argv.includes("tsc"),
  valueFlags: /--(reporter|test-reporter|max-?[wW]orkers|max-warnings)/,
  withoutQuietFlags(argv) {
    if (!/^(npm|pnpm|yarn)$/.test(argv[0] ?? "")) return argv;
    const own = argv.includes("--") ? argv.indexOf("--") : argv[0] === "npm" ? argv.length : 3;
    return argv.filter((word, index) => index >= own || (word !== "-s" && word !== "--silent"));
  },
  canonical: (argv) =>
    argv
      .join("\0")
      .replace(/^npm\0(t|run(-script)?\0test)(?=\0|$)/, "npm\0test")
      .replace(/^(pnpm|yarn)\0run\0/, "$1\0")
      .split("\0"),

  fixers: /prettier|eslint|biome|oxlint|stylelint|npm|pnpm|yarn|bun/,
  snapshotUpdaters: /jest|vitest|npm|pnpm|yarn|bun/,
  edits: [
    /(npm|pnpm|yarn|bun) (i|install|ci|add|rm|remove|uninstall|update|upgrade|up|link|init|dedupe|prune|pkg set|version \S+|audit fix)/,
    /(npm|pnpm|yarn|bun)( run)? (format|fmt|fix|lint:fix)/,
    /prettier( \S+)*? -w/,
  ],
  reads: /(npm|pnpm|yarn) (ls|list|show|view|why|outdated|freeze)/,
  fileInterpreters: /node|tsx/,
  inlineInterpreters: /node|deno|bun/,
  inlineWrites: /\b(writeFile|appendFile|createWriteStream|copyFile|unlink|rmdir|rm|rename|mkdir|truncate)(Sync)?\s*\(/,
};
