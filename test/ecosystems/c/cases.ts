import { skipped } from "../skipped.ts";

export const c = {
  test: skipped("tests/a.cpp", "EXPECT_EQ(f(), 1);", "GTEST_SKIP();"),
  runners: { CTest: { command: "ctest" } },
};
