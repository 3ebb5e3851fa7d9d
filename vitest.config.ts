import { defineConfig } from "vitest/config";

// Tests start thousands of programs, and Linux copies the worker's page tables for each. Huge pages make that five times as quick,
// and only malloc's main arena gets them.
process.env.GLIBC_TUNABLES = "glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1";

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
    // One more than two cores, since tests often wait for a process.
    maxWorkers: 3,
  },
});
