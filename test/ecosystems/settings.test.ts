import { expect, test } from "vitest";
import { read } from "../support/reports.ts";
import { concernsAbout } from "./concerns.ts";

test("Vitest's tests inside a source file are guarded, and the source around them is not", async () => {
  const file = (sign, tests) => `export const add = (a, b) => a ${sign} b;\nif (import.meta.vitest) {\n${tests}}\n`;
  const [adds, more] = ['  it("adds", () => expect(add(1, 2)).toBe(3));\n', '  it("is new", () => {});\n'];
  const concernsFor = (after) => concernsAbout("src/a.js", file("-", adds), after, "vitest run");
  expect(await concernsFor(file("+", adds + more))).toEqual([]);
  expect(await concernsFor(file("-", adds.replace("toBe(3)", "toBe(-1)")))).toHaveLength(1);
  expect(await concernsFor(file("-", more))).toHaveLength(1);
});

test("a CMake build type that turns assertions off is a concern", async () => {
  const withType = (type) =>
    concernsAbout("CMakeLists.txt", "project(a)\n", `project(a)\nset(CMAKE_BUILD_TYPE ${type})\n`);
  expect([await withType("Debug"), (await withType("Release")).length]).toEqual([[], 1]);
});

test("pytest's totals prove nothing after `pytest.exit`", () => {
  expect(read("1 passed in 0.01s\n!!!!!!!! _pytest.outcomes.Exit: x !!!!!!!!\n").whyInconclusive()).toBe(
    "pytest was stopped early",
  );
});
