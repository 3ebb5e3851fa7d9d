import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/end-to-end/*.test.ts"],
    globalSetup: "test/support/scratch.ts",
    testTimeout: 180_000,
    maxConcurrency: 2,
  },
});
