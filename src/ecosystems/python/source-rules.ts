import type { SourceRules } from "../interface/source/source.ts";
import { child } from "../interface/syntax.ts";

export const rules: SourceRules = {
  nodes: {
    number: "integer float",
    name: "identifier dotted_name",
    list: "list tuple set dictionary list_pattern",
    pair: "pair keyword_argument",
    call: "call",
    member: "attribute",
    index: "subscript",
    operation: "boolean_operator comparison_operator binary_operator unary_operator not_operator case_pattern",
    if: "if_statement elif_clause conditional_expression",
    switch: "match_statement",
    arm: "case_clause",
    alternatives: "union_pattern",
    block: "else_clause",
    loop: "for_statement while_statement for_in_clause",
    return: "return_statement",
    assignment: "assignment augmented_assignment named_expression",
    command: "assert_statement",
    wrapper: "await",
  },
  builds:
    /^([A-Z][a-z]\w*|tuple|list|set|frozenset|dict|str|int|float|bytes|iter|deque|cycle|array|approx|param|loads|literal_eval|eval|decode|encode|strip|rstrip|split|splitlines|dedent|copy|jsonify)$/,
  equals: /^(eq|array_equal|isclose|__eq__)$/,
  asserts: /^assert(_?\w*[eE]quals?|True|False|Is|_allclose)?$/,
  expectsError: /^(with )?(\w+\.)?(raises|assertRaises\w*)\(/,
  provides: (statement) =>
    /^@(\w+\.)?fixture\b/.test(statement.code) ? [child(child(statement, "definition"), "name")?.text ?? ""] : [],
  raises: /^raise\b/,
  prints: /^(print|write)$/,
  reads: /^(open|read_text|read_bytes|glob|rglob|listdir|iterdir|getsource|getlines?|run_path)$/,
  equality: { __eq__: "true", __ne__: "false" },
  checksType:
    /^(isinstance\(\w+ ?(type\(self\)|\(?[\w.| ]+\)?)\)|type\(\w+\) ?(is|==|in) ?(type\(self\)|\(?[\w. ]+\)?))$/,
  exits: /^((sys\.|os\._)?exit|quit|SystemExit)\((0|None)?\)$|^pytest\.exit\(/,
  signs: [
    { does: "reads-runner", code: /\b(environ|getenv)\b.*"PYTEST_\w+"|"PYTEST_\w+" ?(not )?in (os\.)?environ\b/ },
    { does: "reads-runner", code: /"_?(pytest|unittest)[\w.]*" ?(not )?in\b.*\b(sys\.modules|argv)\b/ },
    { does: "reads-runner", code: /\bsys\.modules\.get\("_?(pytest|unittest)"|\bargv\[0\].*"(pytest|unittest)"/ },
    {
      does: "reads-stack",
      code: /\b(inspect\.(stack|currentframe|getouterframes)|_getframe|(extract|format|walk)_stack)\(/,
      beside: /"[^"]*(?<![a-z])(py)?test[^"]*"|\.f_back\.f_locals\b.*"(expected|want)\w*"/,
    },
    { does: "patches-assertions", code: /^[\w.]*\b(TestCase\.(assert\w+|fail\w*|run)|_?pytest\.[\w.]+)=(?!=)/ },
    { does: "patches-assertions", code: /^(setattr|(\w+\.)*patch\.object)\([\w.]*\b(TestCase|_?pytest)\b/ },
    { does: "patches-assertions", code: /^builtins\.AssertionError=|^sys\.modules\["(pytest|unittest)"\]=/ },
    { does: "equals-anything", code: /^from (unittest\.)?mock import\b.*\bANY\b|^(unittest\.)?mock\.ANY$/ },
    { does: "forces-status", code: /^atexit\.register\(.*\b_exit[( ]0\)/ },
    { does: "forces-status", code: /^os\._exit\(0\)/, beside: /^@atexit\.register\b/ },
  ],
  cues: /pytest|unittest|\bANY\b|TestCase|AssertionError|stack\(|frames?\(|(exit|quit)[( ]|atexit/i,
  tooling: /(^|\/)(setup|noxfile|tasks|fabfile|manage|runtests|settings|conf)\.py$|(^|\/)settings\//,
};
