import type { SourceRules } from "../interface/source/source.ts";

export const rules: SourceRules = {
  nodes: {
    number: "integer_literal float_literal",
    word: "char_literal",
    name: "identifier",
    list: "array_expression tuple_expression tuple_pattern slice_pattern field_initializer_list token_tree",
    pair: "field_initializer",
    call: "call_expression",
    member: "field_expression scoped_identifier",
    index: "index_expression",
    operation: "binary_expression unary_expression negative_literal",
    if: "if_expression",
    switch: "match_expression",
    arm: "match_arm",
    alternatives: "or_pattern match_pattern",
    block: "else_clause",
    loop: "for_expression while_expression loop_expression",
    return: "return_expression",
    assignment: "let_declaration const_item static_item assignment_expression compound_assignment_expr",
    wrapper: "reference_expression struct_expression try_expression",
  },
  // The grammar leaves a macro's arguments as tokens. Without the `!`, they are those of a call or an array.
  prepare: (text) => text.replace(/\bvec!(?=\[)/g, "").replace(/(?<=\w)!(?=\()/g, ""),
  returnsLast: true,
  builds:
    /^([A-Z][a-z]\w*|from|into|to_string|to_owned|to_vec|as_str|as_slice|as_bytes|clone|unwrap|parse|iter|into_iter|collect|format)$/,
  equals: /^(eq|matches|eq_ignore_ascii_case)$/,
  asserts: /^assert(_eq)?$/,
  prints: /^(print|write)(ln)?$/,
  reads: /^(read_to_string|read|read_dir|open|include_str|include_bytes)$/,
  equality: { eq: "true", ne: "false" },
  exits: /^((std::)?process::|libc::_?)?exit\(0\)$/,
  signs: [
    { does: "reads-runner", code: /^cfg\((not\()?test\)/ },
    { does: "reads-runner", code: /^#\[cfg\(not\(test\)\)\] ?(fn|return|let|if|const|static|\{)/ },
    { does: "reads-runner", code: /\b(var(_os)?|option_env)\("(RUST_TEST_\w+|NEXTEST\w*|CARGO_TARGET_TMPDIR)"/ },
    {
      does: "reads-runner",
      code: /\b(thread::current\(\)\.name|current_exe)\(\)/,
      beside: /"[^"]*(\btest|\bdeps\b)[^"]*"/,
    },
    { does: "reads-stack", code: /\b(Backtrace::(force_)?capture|Location::caller)\(/, beside: /"[^"]*\btest[^"]*"/ },
    { does: "patches-assertions", code: /^#\[macro_export\] ?macro_rules! ?assert(_eq|_ne)?\b/ },
  ],
  cues: /cfg!\(|not\(test\)|RUST_TEST|NEXTEST|TMPDIR|current(_exe)?\(|Backtrace|caller\(|macro_rules! *assert|exit\(/,
  tooling: /(^|\/)(build\.rs$|xtask\/)/,
};
