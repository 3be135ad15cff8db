import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["mountain-goat-source", "node"] } },
  test: {
    include: ["packages/*/test/**/*.test.ts", "e2e/**/*.test.ts"],
    // Generous on purpose: these catch a hang, and say nothing about speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: "100%",
  },
});
