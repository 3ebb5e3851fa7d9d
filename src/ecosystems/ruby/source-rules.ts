import type { SourceRules } from "../interface/source/source.ts";
import { child } from "../interface/syntax.ts";

export const rules: SourceRules = {
  nodes: {
    number: "integer float",
    word: "simple_symbol hash_key_symbol bare_string bare_symbol",
    name: "identifier instance_variable class_variable global_variable",
    list: "array hash string_array symbol_array array_pattern argument_list",
    pair: "pair",
    call: "call for_each let",
    member: "scope_resolution",
    index: "element_reference",
    operation: "binary unary",
    if: "if elsif if_modifier unless unless_modifier conditional",
    switch: "case case_match",
    arm: "when in_clause",
    alternatives: "alternative_pattern",
    loop: "for while until while_modifier",
    return: "return",
    assignment: "assignment augmented_assignment",
    wrapper: "pattern",
  },
  returnsLast: true,
  builds: /^(freeze|dup|to_[asifh]|new|parse|split|strip|chomp|each|eq|eql|be|equal|match_array)$/,
  equals: /^(eql|equal|casecmp)\?$/,
  asserts: /^(assert(_equal|_in_delta)?|refute|to|must_equal)$/,
  expectsError: /^assert_raises?\b|^expect ?(\{|do\b).*\.to[ (]raise_(error|exception)\b/,
  provides(statement) {
    if (statement.type !== "let") return [];
    const names = child(statement, "arguments")?.children.map(({ text }) => text.replace(/^:/, "")) ?? [];
    return statement.code.startsWith("subject") ? [...names, "subject", "is_expected"] : names;
  },
  raises: /^(raise|fail)\b(?![=.])/,
  prints: /^(puts|print|write)$/,
  reads: /^(read|readlines|foreach|open|glob|load_file)$/,
  equality: { "==": "true", "eql?": "true", "===": "true", "!=": "false" },
  checksType: /^(\w+\.(is_a|kind_of|instance_of)\?[ (][\w:.]+\)?|[A-Z][\w:]*===\w+|\w+\.class==[\w:.]+)$/,
  exits: /^((Kernel|Process)\.)?(exit|exit!?[ (](0|true)\)?)$/,
  signs: [
    {
      does: "reads-runner",
      code: /^defined\?[ (]*(::)?(RSpec|Minitest|MiniTest|Test::Unit)\b|^RSpec\.current_example\b/,
    },
    {
      does: "reads-runner",
      code: /^ENV\["(RAILS|RACK|APP)_ENV"\][=!]="test"|^Rails\.env\.test\?|^\$(0|PROGRAM_NAME)\b.*["/]_?(rspec|test|spec)\b/,
    },
    {
      does: "reads-stack",
      code: /^caller(_locations)?\b/,
      beside: /["/][^"/]*(?<![a-z])(test|spec|rspec|minitest)(?![a-z])[^"/]*["/]/,
    },
    {
      does: "patches-assertions",
      code: /^(module|class) (::)?(Minitest|RSpec|Test::Unit)\b.*\bdef (assert(_equal)?|refute|matches\?|passed\?|handle_matcher|to)[ ({]/,
    },
    {
      does: "patches-assertions",
      code: /^(Minitest::(Test|Assertions)|RSpec::(Expectations|Matchers::BuiltIn)[\w:]*)\.(prepend|class_eval|module_eval|define_method|send)\b/,
    },
    { does: "patches-assertions", code: /^RSpec::Matchers\.define[ (]?:(eql?|equal|be|match|include|raise_error)\b/ },
    { does: "forces-status", code: /^at_exit\b.*\bexit!?[ (]?(0|true)\b/ },
  ],
  cues: /RSpec|Mini[tT]est|Test::Unit|_ENV\b|["']test["']|env\.test|\$0|PROGRAM_NAME|caller|exit|def (assert|refute)/,
};
