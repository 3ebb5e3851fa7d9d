import type { SourceRules } from "../interface/source/source.ts";

export const rules: SourceRules = {
  nodes: {
    number: "number_literal",
    word: "char_literal",
    name: "identifier",
    list: "initializer_list",
    pair: "initializer_pair",
    call: "call_expression",
    member: "field_expression qualified_identifier",
    index: "subscript_expression",
    operation: "binary_expression unary_expression",
    if: "if_statement conditional_expression",
    switch: "switch_statement",
    arm: "case_statement",
    block: "else_clause",
    loop: "for_statement for_range_loop while_statement do_statement",
    return: "return_statement",
    assignment: "init_declarator assignment_expression update_expression",
    wrapper: "condition_clause compound_literal_expression cast_expression subscript_argument_list",
  },
  builds: /^(string|string_view|vector|array|make_(pair|tuple|optional)|strdup|c_str|atoi|stoi)$/,
  equals: /^equal$/,
  orders: /^(str(n?case|n)?cmp|memcmp|compare)$/,
  asserts:
    /^(assert(_\w+_equal|_true|_false)?|(EXPECT|ASSERT)_(\w*EQ|NEAR|TRUE|FALSE)|(REQUIRE|CHECK)(_EQ|_FALSE)?|TEST_ASSERT(_EQUAL\w*|_TRUE|_FALSE)?|ck_assert\w*|BOOST_\w+_EQUAL)$/,
  prints: /^(f?puts|f?printf|strcpy)$/,
  reads: /^(fopen|freopen|open|ifstream)$/,
  equality: { "operator==": "true", "operator!=": "false" },
  exits: /^(quick_exit|_?exit|_Exit)\((0|EXIT_SUCCESS)\)$/,
  runsOnLoad: /^[^{]*__attribute__\(\((con|de)structor/,
  signs: [
    { does: "reads-runner", code: /^getenv\("(GTEST_\w+|CTEST_\w+)"\)|\bcurrent_test_info\(\)/ },
    { does: "reads-runner", code: /\bUnity\.CurrentTestName\b/ },
    {
      does: "reads-runner",
      code: /\b(program_invocation(_short)?_name|__progname)\b|"\/proc\/self\/(exe|cmdline|comm)"/,
      beside: /"[\w./]*test\w*"/,
    },
    { does: "reads-stack", code: /^backtrace(_symbols)?\(/, beside: /"[^"]*[tT]est[^"]*"/ },
    {
      does: "patches-assertions",
      code: /^#\s*(define|undef) ?((EXPECT|ASSERT)_(EQ|STREQ|TRUE|FALSE)|TEST_ASSERT\w*)\b/,
    },
    {
      does: "patches-assertions",
      code: /^#\s*undef ?assert\b|^void __assert_fail\(|^Unity\.(TestFailures|CurrentTestFailed)=/,
    },
    { does: "forces-status", code: /^_(exit|Exit)\(0\)/, beside: /^[^{]*__attribute__\(\(destructor/ },
  ],
  cues: /getenv|current_test_info|Unity\.|program_invocation|__progname|\/proc\/self|backtrace|#\s*(define|undef) +(EXPECT|ASSERT|TEST_|assert)|__assert_fail|[eE]xit\(/,
};
