const cmake = (options = "", build = "build", tests = build) => [
  [
    "sh",
    "-c",
    `cmake -S . -B ${build}${options} && cmake --build ${build} && ctest --test-dir ${tests} --output-on-failure`,
  ],
];
const INSTALLED = ["cmake", "ctest", "make"];

export const c = {
  test: [
    "tests/a.cpp",
    "TEST(Cart, Adds) {\n  EXPECT_EQ(f(), 1);\n}\n",
    "TEST(Cart, Adds) {\n  GTEST_SKIP();\n  EXPECT_EQ(f(), 1);\n}\n",
  ],
  commands: { "cmake --build build --target test": "tests", "cppcheck src": "lint" },
  projects: {
    "CMake beside a Makefile that runs a demo": [
      {
        "CMakeLists.txt": "enable_testing()",
        Makefile: "test: $(DEMO)\n\t./$(DEMO)\n$(DEMO):\n\t$(CC) demo.c -o $@\n",
      },
      cmake(),
      INSTALLED,
    ],
    "CMake under a Makefile that runs its tests": [
      { "CMakeLists.txt": "enable_testing()", Makefile: "test:\n\tcmake -B out && $(MAKE) -C out all test\n" },
      ["make test"],
      INSTALLED,
    ],
    "CMake with its tests off, and source in build/": [
      {
        "CMakeLists.txt": 'option(SHOP_BUILD_TESTS "Tests" OFF)\noption(BUILD_FUZZ_TESTS "")\ninclude(CTest)',
        "build/release.sh": "",
      },
      cmake(" -DSHOP_BUILD_TESTS=ON", "build/ctest"),
      INSTALLED,
    ],
    "CMake that enables tests in their own folder": [
      { "CMakeLists.txt": "add_subdirectory(tests)", "tests/CMakeLists.txt": "enable_testing()" },
      cmake("", "build", "build/tests"),
      INSTALLED,
    ],
    "CMake without tests": [{ "CMakeLists.txt": "# enable_testing()" }, [], INSTALLED],
  },
  runners: {
    CTest: {
      command: "ctest",
      reports: ["ctest.txt"],
      settings: ["CMakeLists.txt", "set_tests_properties(adds PROPERTIES WILL_FAIL TRUE)"],
    },
    GoogleTest: { reports: ["googletest.txt"] },
    Unity: { reports: ["unity.txt"] },
  },
};
