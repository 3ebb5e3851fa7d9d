import type { SourceRules } from "../interface/source/source.ts";

const ASSERTIONS = String.raw`(assert|expect|chai|should|require\("(node:)?assert(/strict)?"\))`;

export const rules: SourceRules = {
  nodes: {
    number: "number",
    name: "identifier shorthand_property_identifier property_identifier",
    list: "array object",
    pair: "pair",
    call: "call_expression new_expression",
    member: "member_expression",
    index: "subscript_expression",
    operation: "binary_expression unary_expression",
    if: "if_statement ternary_expression",
    switch: "switch_statement",
    arm: "switch_case switch_default",
    block: "else_clause",
    loop: "for_statement for_in_statement while_statement do_statement",
    return: "return_statement",
    assignment:
      "variable_declarator assignment_expression augmented_assignment_expression update_expression public_field_definition",
    wrapper: "await_expression lexical_declaration variable_declaration",
  },
  builds:
    /^([A-Z][a-z]\w*|stringify|parse|parseInt|parseFloat|freeze|from|fromEntries|of|resolve|toString|trim|split|values)$/,
  equals: /^(is|isEqual|equals|deepEqual|isDeepStrictEqual|(arrays?|is)Equals?|same\w*)$/,
  asserts:
    /^(to(Be|Equal|StrictEqual|BeCloseTo|BeTruthy|BeFalsy)|(deep)?([sS]trict)?[eE]quals?|eql?|is|same|ok|assert(Equals?)?|true|false)$/,
  prints: /^(log|write|send|end|json)$/,
  reads: /^(readFile|readdir|readTextFile|createReadStream|glob)(Sync)?$/,
  equality: { asymmetricMatch: "true", equals: "true", isEqual: "true" },
  exits: /^(process|Deno)\.(exit|reallyExit)\(0?\)$/,
  signs: [
    {
      does: "reads-runner",
      code: /\benv(\.|\["|\.get\(")(JEST_WORKER_ID|VITEST\w*|NODE_TEST_\w+|MOCHA_\w+|AVA_PATH|TAP_CHILD_ID)\b(?!=[^=])/,
    },
    {
      does: "reads-runner",
      code: /\b(NODE_ENV|env\.MODE|npm_lifecycle_event)("\])?[=!]==?"test"|^"test"[=!]==?.*\bNODE_ENV\b/,
    },
    { does: "reads-runner", code: /^typeof (global(This)?\.)?(jest|vi|describe|it|expect)[=!]=|\b__vitest_\w+__\b/ },
    { does: "reads-runner", code: /\bprocess\.(argv|execArgv)\b.*["/](--test|jest|vitest|mocha|\.test\.\w*)["/]/ },
    {
      does: "reads-runner",
      code: /\bexpect\.getState\(\)\.(currentTestName|testPath)\b/,
    },
    {
      does: "reads-stack",
      code: /\bError\((""|"\w+")?\)\)?\.stack\b|^Error\.captureStackTrace\(/,
      beside: /["/][^"/]*(?<![a-z])(test|spec|jest|vitest|mocha)s?(?![a-z(])[^"/]*["/]/,
    },
    {
      does: "patches-assertions",
      code: new RegExp(String.raw`^(global(This)?\.)?${ASSERTIONS}(\.\w+|\[[^\]]*\])+=(?!=)`),
    },
    { does: "patches-assertions", code: /^global(This)?\.(expect|assert|test|it)=(?!=)|^Object\.is=(?!=)/ },
    { does: "patches-assertions", code: new RegExp(String.raw`^Object\.(assign|defineProperty)\(${ASSERTIONS}[ .{]`) },
    {
      does: "patches-assertions",
      code: /\bexpect\.(extend\(\{(.*[ }])?to(Be|Equal|StrictEqual)\b|addEqualityTesters\()/,
    },
    { does: "forces-status", code: /^process\.(on|once)\("(exit|beforeExit)".*\b(exitCode=0|(exit|reallyExit)\(0\))/ },
    { does: "forces-status", code: /^process\.(exit|reallyExit)=(?!=)/ },
  ],
  cues: /JEST_|NODE_(ENV|TEST)|MOCHA_|AVA_|TAP_|VITEST|env\.MODE|npm_lifecycle|typeof (global|jest|vi\b|describe|it\b|expect)|vitest|[aA]rgv|\.stack\b|StackTrace|\b(assert|expect|chai|should)\b.*=|\((assert|expect|chai)\b|expect\.|global(This)?\.|Object\.is\b|[eE]xit/,
  tooling: /(^|\/)(\.[^/]*|[^/]*[.-](config|conf|stories|bench|d)(\.\w+)?\.\w+|(gulp|grunt|jake)file\.\w+)$/i,
};
