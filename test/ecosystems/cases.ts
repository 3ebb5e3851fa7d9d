// The cases of each ecosystem, under the name of its folder. `ecosystems.test.ts` says which of them a member needs.
//
//   test          the path of a test file, its text, and a text that asks less
//   commands      command lines, each with the sort of check that it is
//   projects      the files of a project, the test, lint and type-check commands that `init` finds, and the programs on its PATH
//   watched       a command, the path of a file that decides what it runs, its text, and a text that runs less
//   outputs       untracked files that are no source
//   dependencies  a file of an installed package
//   runners       by name: a command, the fixtures in test/fixtures/reports, and a settings file with its text.
//                 Fixtures that name only the failures are listed as `totals`, and the others as `reports`

import { c } from "./c/cases.ts";
import { go } from "./go/cases.ts";
import { java } from "./java/cases.ts";
import { javascript } from "./javascript/cases.ts";
import { make } from "./make/cases.ts";
import { php } from "./php/cases.ts";
import { python } from "./python/cases.ts";
import { ruby } from "./ruby/cases.ts";
import { rust } from "./rust/cases.ts";
import { skipped } from "./skipped.ts";

export const CASES = {
  javascript,
  rust,
  go,
  python,
  make,
  c,
  java,
  ruby,
  php,
  dotnet: {
    test: skipped("CartTests.cs", "public void Adds() {}", "[Ignore]"),
    runners: { "dotnet test": { command: "dotnet test" } },
  },
  swift: {
    test: skipped("CartTests.swift", "XCTAssertTrue(f())", "return"),
    runners: { "swift test": { command: "swift test" } },
  },
  elixir: {
    test: skipped("cart_test.exs", 'test "adds", do: assert f()', "@tag :skip"),
    runners: { ExUnit: { command: "mix test" } },
  },
  perl: { test: skipped("test/cart.t", "ok(f());", "exit 0;") },
  lua: { test: skipped("cart_spec.lua", "assert(f())", "return") },
  shell: {
    test: skipped("test_cart.sh", "cart | grep 3", "set +e"),
    commands: { "shellcheck cart.sh": "lint" },
  },
};
