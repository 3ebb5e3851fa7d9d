import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/end-to-end/**", "**/node_modules/**"],
    globalSetup: ["test/support/scratch.ts", "test/support/global-setup.ts"],
    tags: [{ name: "slow", description: "Needs PostgreSQL, a browser or another toolchain, or injects faults." }],
    // Test files share their imports, so none may mock a module or leave a global changed.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
