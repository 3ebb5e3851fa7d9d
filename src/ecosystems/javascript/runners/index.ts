// The test runners of JavaScript.

import type { Runner } from "../../interface/test-runner.ts";

export const runners: readonly Runner[] = [
  // Vitest comes first, since its line for a file looks like the other runners' line for a test.
  { name: "Vitest", command: /vitest/, load: () => import("./vitest.ts") },
  { name: "node:test", command: /(node|tsx)( --\S+)* --test/, load: () => import("./node-test.ts") },
  { name: "Jest", command: /jest/, load: () => import("./jest.ts") },
  { name: "Mocha", command: /mocha/, load: () => import("./mocha.ts") },
  { name: "Bun", load: () => import("./bun.ts") },
  { name: "Deno", command: /deno test/ },
  { name: "AVA", command: /ava/, load: () => import("./ava.ts") },
  { name: "node-tap", command: /tap/, load: () => import("./node-tap.ts") },
  { name: "Playwright", command: /playwright test/, load: () => import("./playwright.ts") },
  { name: "Karma", load: () => import("./karma.ts") },
  { name: "WebdriverIO", load: () => import("./webdriverio.ts") },
];
