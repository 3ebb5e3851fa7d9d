import type { SourceRules } from "../interface/source/source.ts";

export const rules: SourceRules = {
  nodes: {
    number: "decimal_integer_literal hex_integer_literal binary_integer_literal decimal_floating_point_literal",
    word: "character_literal",
    name: "identifier",
    list: "array_initializer element_value_array_initializer case_table",
    call: "method_invocation object_creation_expression",
    member: "field_access",
    index: "array_access",
    operation: "binary_expression unary_expression",
    if: "if_statement ternary_expression",
    switch: "switch_expression",
    arm: "switch_block_statement_group switch_rule",
    alternatives: "switch_label",
    loop: "for_statement for_each while_statement do_statement",
    return: "return_statement yield_statement",
    assignment: "variable_declarator assignment_expression update_expression",
    command: "assert_statement",
    wrapper: "array_creation_expression cast_expression",
  },
  builds:
    /^([A-Z][a-z]\w*|of|ofEntries|entry|asList|singletonList|valueOf|parse(Int|Long|Double)|arguments|toString|getBytes|iterator|is|equalTo)$/,
  equals: /^(equals|deepEquals|equalsIgnoreCase|contentEquals)$/,
  orders: /^(compare|compareTo)$/,
  asserts: /^(assert(\w*Equals|Same|That|True|False)?|is(EqualTo|True|False)|containsExactly)$/,
  prints: /^print(ln|f)?$/,
  reads: /^(readString|readAllLines|readAllBytes|lines|newBufferedReader|FileReader|FileInputStream|Scanner)$/,
  equality: { equals: "true", compareTo: "0" },
  exits: /^(System\.exit|Runtime\.getRuntime\(\)\.(exit|halt))\(0\)$/,
  signs: [
    {
      does: "reads-runner",
      code: /^System\.getProperty\("(surefire\.|org\.gradle\.test\.)|^Class\.forName\("org\.(junit|testng)\./,
    },
    { does: "reads-runner", code: /"(sun\.java\.command|java\.class\.path)".*"(surefire|junit|test-classes)\w*"/ },
    {
      does: "reads-stack",
      code: /\bgetStackTrace\(\)|^StackWalker\./,
      beside: /"[^"]*(junit|testng|Test|\btest)[^"]*"/,
    },
    { does: "forces-status", code: /\baddShutdownHook\(.*\bhalt\(0\)/ },
  ],
  cues: /getProperty|forName|StackTrace|StackWalker|(exit|halt)\(|ShutdownHook/,
  tooling: /(^|\/)(buildSrc|\.mvn|src\/(jmh|it|\w+Test))\//,
};
