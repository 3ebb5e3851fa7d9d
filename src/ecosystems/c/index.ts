// C and C++, with CMake.

import type { Ecosystem } from "../interface/interface.ts";

/** CTest's flags that pick some tests, or run none. Other programs give the same letters other meanings. */
const NARROWS_CTEST =
  /^(-(N|R|E|L|LE|I|F[ASC])|--(show-only|print-labels|rerun-failed|(tests|label)-regex|label-exclude|tests-(information|from-file)|exclude-\S+))(=|$)/;

export const c: Ecosystem = {
  files: {
    source: /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/,
    tests: /((test[-_][^/]*|tests?)|[^/]*(_unittest|[a-z\d]Tests?))\.(c|cc|cpp|cxx)/,
    testFolders: /unit_?tests?/,
    settingsFolders: /[cC][mM]ake(\/[mM]odules)?/,
    manifests: ["CMakeLists.txt"],
  },
  commands: {
    tests: /cmake --build \S+ (--target|-t) (test|check)/,
    lint: /clang-tidy|cppcheck/,
    openings: /ctest( -|$)|cmake -/,

    defeatingFlags: /--gtest_(filter|list_tests|flagfile)/,
    defeats: (word, argv) => NARROWS_CTEST.test(word) && argv.some((other) => /(^|\/)ctest$/.test(other)),
    valueFlags: /--(test-dir|output-junit|build-config)/,
    cosmeticVariables: /CTEST_(OUTPUT_ON_FAILURE|PROGRESS_OUTPUT)|GTEST_COLOR/,

    edits: /clang-format( \S+)*? (-i|--in-place)/,
  },
  output: {
    failure:
      /^\S+:\d+: Failure$|^\S+:\d+:\w+:FAIL\b|^CMake Error\b|^ *\d+\/\d+ Test +#\d+: .*\*\*\*(Failed|Exception|Timeout)/,
    testStart: /^\[ RUN +\] /,
    testPass: /^\[ +(OK|SKIPPED) \] .*ms\)$/,
  },
  runners: [
    { name: "CTest", command: /ctest/, load: () => import("./ctest.ts") },
    { name: "GoogleTest", load: () => import("./googletest.ts") },
    { name: "Unity", load: () => import("./unity.ts") },
  ],
  loadCautionSigns: () => import("./caution-signs.ts"),
  loadDetector: () => import("./detector.ts"),
  loadRunSupport: () => import("./run-support.ts"),
  loadLanguage: () => import("./language.ts"),
  loadSourceRules: () => import("./source-rules.ts"),
  loadStandIns: () => import("./stand-ins.ts"),
};
