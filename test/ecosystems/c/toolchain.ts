export const PROBES = {
  cmake: ["ctest", "--version"],
  // The preprocessor fails unless it finds the header.
  googletest: ["c++", "-M", "-x", "c++", "-include", "gtest/gtest_prod.h", "/dev/null"],
};
