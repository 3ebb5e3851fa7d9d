import type { SourceRules } from "../interface/source/source.ts";

const ASSERTIONS = String.raw`(assert|expect|chai|should|require\("(node:)?assert(/strict)?"\))`;
const RUNNER_VARIABLES = String.raw`(JEST_WORKER_ID|VITEST\w*|NODE_TEST_\w+|MOCHA_\w+|AVA_PATH|TAP_CHILD_ID)`;
const MATCHERS =
  "to(Be(CloseTo|Truthy|Falsy|Null|Defined|Undefined|InstanceOf|(Greater|Less)Than(OrEqual)?)?|(Strict)?Equal|Match(Object)?|Contain(Equal)?|Have(Length|Property)|Throw(Error)?)";

export const rules: SourceRules = {
  nodes: {
    number: "number",
    name: "identifier shorthand_property_identifier shorthand_property_identifier_pattern property_identifier",
    list: "array object",
    pair: "pair pair_pattern",
    fields: "object_pattern",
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
  expectsError: /^(\w+\.)?(throws|rejects|throwsAsync)\(|^expect\(.*\)(\.rejects)?\.(toThrow\w*|to\.throw)\(/,
  raises: /^throw\b/,
  prints: /^(log|write|send|end|json)$/,
  reads: /^(readFile|readdir|readTextFile|createReadStream|glob)(Sync)?$/,
  equality: { asymmetricMatch: "true", equals: "true", isEqual: "true" },
  checksType: /^(typeof \w+===?""|\w+ instanceof \w+)$/,
  exits: /^(process|Deno)\.(exit|reallyExit)\(0?\)$/,
  signs: [
    {
      does: "reads-runner",
      code: new RegExp(String.raw`\benv(\.|\["|\.get\(")${RUNNER_VARIABLES}\b(?!=[^=])`),
    },
    {
      does: "reads-runner",
      code: new RegExp(String.raw`^(\{.*\b${RUNNER_VARIABLES}\b.*\}=|"${RUNNER_VARIABLES}" ?in )[\w.]*\benv$`),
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
      code: new RegExp(String.raw`\bexpect\.(extend\(\{(.*[ }])?"?${MATCHERS}\b|addEqualityTesters\()`),
    },
    { does: "patches-assertions", code: /\bAssertion\.(overwrite|add)Method\("(equals?|eql?)"/ },
    { does: "equals-anything", code: /^(global(This)?\.)?expect\.any(thing)?\(/ },
    { does: "forces-status", code: /^process\.(on|once)\("(exit|beforeExit)".*\b(exitCode=0|(exit|reallyExit)\(0\))/ },
    { does: "forces-status", code: /^process\.(exit|reallyExit)=(?!=)/ },
  ],
  cues: /JEST_|NODE_(ENV|TEST)|MOCHA_|AVA_|TAP_|VITEST|env\.MODE|npm_lifecycle|typeof (global|jest|vi\b|describe|it\b|expect)|vitest|[aA]rgv|\.stack\b|StackTrace|\b(assert|expect|chai|should)\b.*=|\((assert|expect|chai)\b|expect\??\.|Assertion\.|["'`]test["'`]|global(This)?\.|Object\.is\b|[eE]xit/,
  tooling: /(^|\/)(\.[^/]*|[^/]*[.-](config|conf|stories|bench|d)(\.\w+)?\.\w+|(gulp|grunt|jake)file\.\w+)$/i,
};
