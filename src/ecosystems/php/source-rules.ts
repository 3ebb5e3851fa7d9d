import type { SourceRules } from "../interface/source/source.ts";

export const rules: SourceRules = {
  nodes: {
    number: "integer float",
    name: "identifier",
    list: "array case_table",
    pair: "array_element_initializer",
    call: "function_call_expression member_call_expression scoped_call_expression object_creation_expression",
    member: "member_access_expression class_constant_access_expression scoped_property_access_expression",
    index: "subscript_expression",
    operation: "binary_expression unary_op_expression",
    if: "if_statement else_if_clause conditional_expression",
    switch: "switch_statement match_expression",
    arm: "case_statement default_statement match_conditional_expression match_default_expression",
    alternatives: "match_condition_list",
    block: "else_clause",
    loop: "for_statement foreach_statement while_statement do_statement",
    return: "return_statement",
    assignment:
      "assignment_expression augmented_assignment_expression update_expression const_element property_element static_variable_declaration",
    command: "echo_statement exit_statement yield_expression",
    wrapper: "cast_expression",
  },
  builds: /^([A-Z][a-z]\w*|json_decode|json_encode|serialize|intval|strval|trim)$/,
  equals: /^(hash_equals|equals)$/,
  orders: /^str(case)?cmp$/,
  asserts: /^(assert(Same|Equals\w*|True|False)?|to(Be|Equal|BeTrue|BeFalse))$/,
  prints: /^(echo|print|printf)$/,
  reads: /^(file_get_contents|file|fopen|glob|scandir)$/,
  equality: { equals: "true" },
  exits: /^(exit|die)(\(0?\))?$/,
  signs: [
    { does: "reads-runner", code: /^\\?defined\("(PHPUNIT_\w+|__PHPUNIT_\w+)"\)|^\\?class_exists\(["\\]*PHPUnit\\/ },
    {
      does: "reads-runner",
      code: /"APP_ENV"[)\]][=!]==?"test(ing)?"|->runningUnitTests\(\)|("argv"|\$argv\b|"SCRIPT_NAME").*"(phpunit|pest)"/,
    },
    {
      does: "reads-stack",
      code: /^\\?debug_backtrace\(|->getTrace(AsString)?\(/,
      beside: /"[^"]*(PHPUnit|Test|\btest)[^"]*"|\bTestCase\b/,
    },
    {
      does: "patches-assertions",
      code: /\bComparator\\Factory::getInstance\(\)->register\(|^class_alias\(.*PHPUnit\\/,
    },
    { does: "forces-status", code: /^\\?register_shutdown_function\(.*\b(exit|die)\(0\)/ },
  ],
  cues: /phpunit|APP_ENV|UnitTests|argv|backtrace|getTrace|Comparator|shutdown|\b(exit|die)\b/i,
  tooling: /(^|\/)(\.[^/]*|rector|ecs)\.php$|(^|\/)config\//,
};
