const manifest = (fields) => ({ "package.json": JSON.stringify(fields) });
const SCRIPTS = manifest({ scripts: { test: "vitest run", lint: "eslint .", typecheck: "tsc" } });

export const javascript = {
  test: ["a.test.js", 'test("adds", () => assert(1));', 'test.skip("adds", () => assert(1));'],
  commands: { "npm run -s test": "tests", "npx eslint .": "lint", "node_modules/.bin/tsc": "types" },
  projects: {
    npm: [SCRIPTS, ["npm test", "npm run lint", "npm run typecheck"]],
    pnpm: [{ ...SCRIPTS, "pnpm-lock.yaml": "" }, ["pnpm test", "pnpm run lint", "pnpm run typecheck"], ["npm", "pnpm"]],
    "pnpm where only npm is installed": [
      { ...manifest({ scripts: { test: "pnpm -r test", lint: "eslint ." } }), "pnpm-lock.yaml": "" },
      ["pnpm test", "npm run lint"],
      ["npm"],
    ],
    "a test script that runs the other checks": [
      manifest({ scripts: { pretest: "tsc", test: "npm run lint && vitest run", lint: "eslint .", typecheck: "tsc" } }),
      ["npm test"],
      ["npm"],
    ],
    "a test script that runs a part of the lint": [
      manifest({ scripts: { test: "eslint . && vitest run", lint: "eslint . && prettier -c ." } }),
      ["npm test", "npm run lint"],
      ["npm"],
    ],
    "a runner without a script": [manifest({ devDependencies: { vitest: "4" } }), ["npx --no-install vitest run"]],
    yarn: [
      manifest({ packageManager: "yarn@4.1.0", scripts: { test: "jest", "type-check": "tsc" } }),
      ["yarn test", undefined, "yarn run type-check"],
    ],
    bun: [{ ...SCRIPTS, "bun.lock": "" }, ["bun run test", "bun run lint", "bun run typecheck"]],
    "bun without scripts": [{ ...manifest({}), "bun.lockb": "" }, ["bun test"]],
    "npm's placeholder": [manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), []],
    "TypeScript without a script": [
      { ...manifest({ devDependencies: { typescript: "7" } }), "tsconfig.json": "{}" },
      [undefined, undefined, "npx --no-install tsc --noEmit"],
    ],
  },
  watched: ["npm t", "package.json", '{"scripts":{"test":"jest"}}', '{"scripts":{"test":"true"}}'],
  outputs: ["node_modules/a/index.js", "tsconfig.tsbuildinfo", "playwright-report/index.html"],
  dependencies: "node_modules/@scope/a/index.js",
  runners: {
    Vitest: {
      command: "npx vitest run",
      reports: ["vitest.txt", "vitest-verbose-colour.txt"],
      settings: ["vitest.config.ts", "export default {};"],
    },
    "node:test": { command: "node --test", reports: ["node-tap.txt", "node-spec.txt", "node-spec-colour.txt"] },
    Jest: {
      command: "yarn jest",
      reports: ["jest.txt", "jest-colour.txt"],
      settings: ["package.json", '{"jest":{"bail":1}}'],
    },
    Mocha: { command: "mocha", reports: ["mocha.txt", "mocha-colour.txt"], settings: [".mocharc.yml", "grep: a"] },
    Bun: { reports: ["bun.txt"], settings: ["bunfig.toml", '[test]\nroot = "a"'] },
    Deno: { command: "deno test" },
    AVA: { command: "npx ava", settings: ["ava.config.js", "export default {};"] },
    "node-tap": { command: "tap", settings: [".taprc", "only: true"] },
    Playwright: { command: "npx playwright test", settings: ["playwright.config.ts", "export default {};"] },
    Karma: { settings: ["karma.conf.js", "module.exports = {};"] },
    WebdriverIO: { settings: ["wdio.conf.js", "exports.config = {};"] },
  },
};
