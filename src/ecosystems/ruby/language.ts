import { posix } from "node:path";
import type { ImportBinding, Language, TestDeclaration } from "../interface/language.ts";
import { child, namesIn, type Syntax } from "../interface/syntax.ts";
import { collections } from "./collections.ts";
import { grammar, methodOf } from "./grammar.ts";

const EXAMPLE = /^[xf]?(it|specify|example|scenario)$|^(test|should|its|skip|pending|focus)$/;
const GROUP = /^[xf]?(describe|context|feature)$|^(sub_test_case|example_group)$/;

const argumentsOf = (call: Syntax) => child(call, "arguments")?.children ?? [];

const opensWithSkip = (body: Syntax | undefined) =>
  /^(skip|pending|omit|pend)( ?""|\((""|)\))?$/.test(body?.children[0]?.code ?? "");

function calledTest(call: Syntax): TestDeclaration | undefined {
  const [method, receiver, body] = [methodOf(call), child(call, "receiver"), child(child(call, "block"), "body")];
  const kind = EXAMPLE.test(method) ? "test" : GROUP.test(method) ? "group" : undefined;
  if (!kind || (receiver && !/^(::)?RSpec$/.test(receiver.code))) return undefined;
  // Without a block, `it` is an example that is yet to be written, and `skip` is a statement.
  if (!body && !/^x?(it|specify)$/.test(method)) return undefined;
  const [title, ...marks] = argumentsOf(call);
  const name = title ? title.text || title.code : (body?.code ?? "");
  const isLiteral = title?.type === "string" && !/#\{|^%/.test(name);
  return {
    kind,
    name,
    literalName: !isLiteral ? null : method === "test" ? `test_${name.replace(/\s+/g, "_")}` : name,
    body,
    skipped:
      !body ||
      /^(x|skip|pending)/.test(method) ||
      opensWithSkip(body) ||
      marks.some(({ code }) => /^(:(skip|pending)|(skip|pending):(true|""))$/.test(code)),
  };
}

function testOf(statement: Syntax): TestDeclaration | undefined {
  if (statement.type === "call") return calledTest(statement);
  const [name, body] = [child(statement, "name")?.code ?? "", child(statement, "body")];
  if (statement.type === "method" && name.startsWith("test_") && !child(statement, "object"))
    return { kind: "test", name, literalName: name, body, skipped: opensWithSkip(body) };
  return statement.type === "class_definition" && body?.children.some(testOf)
    ? { kind: "group", name, literalName: name, body, skipped: false }
    : undefined;
}

function importsOf(statement: Syntax): ImportBinding[] | undefined {
  const method = statement.type === "call" && !child(statement, "receiver") ? methodOf(statement) : "";
  const [path] = argumentsOf(statement);
  if (!/^require(_relative)?$/.test(method) || path?.type !== "string") return undefined;
  return [{ local: "*", module: method === "require" ? path.text : `./${path.text}`, imported: "*" }];
}

function declares(statement: Syntax): string[] | undefined {
  if (statement.type === "let") return [argumentsOf(statement)[0]?.text.replace(/^:/, "") ?? "subject"];
  if (statement.type === "method") return [child(statement, "name")?.code ?? ""];
  // A class may be opened again, to add tests to it.
  if (statement.type === "class_definition") return testOf(statement) ? [] : [child(statement, "name")?.code ?? ""];
  const target = statement.type === "assignment" ? child(statement, "left") : undefined;
  return target && /^(identifier|left_assignment_list)$/.test(target.type) ? namesIn(target) : undefined;
}

const ruby: Language = {
  grammar,
  collections,
  testOf,
  importsOf,
  declares,
  runsImplicitly: ({ code }) =>
    /^(let|subject)!|^def (self\.)?((before_|after_)?(setup|teardown)|startup|shutdown)\b/.test(code),
  resolve: (module, importer) =>
    module.startsWith(".") ? [posix.join(posix.dirname(importer), module)] : [posix.join("lib", module)],
  pathsOf: (stem) => [stem, `${stem}.rb`],
  mockingLibraries: /^(minitest|rspec|webmock|mocha)\b/,
  // RSpec's settings hold for every example, whichever file makes them.
  reachesOtherFiles: ({ code }) => /^RSpec\.configure\b/.test(code),
  generatesTests:
    /\b(it_behaves_like|it_should_behave_like|include_examples|include_context|define_method|class_eval|include [A-Z]\w*|data)\b|\bclass [\w:]+<(?!(::)?(Minitest|MiniTest|Test|Active\w+|Action\w+)::)/,
  functions: ["method", "closure", "lambda", "let"],
  loops: ["for", "for_each"],
  earlyExits: ["return", "continue", "break"],
  idle: /^(puts|pp?|print|warn)[ (]|^(private|public|protected)$/,
  observes:
    /^(_?(assert|refute|check|verify)\w*|expect|is_expected|should(_not)?|flunk|puts|pp?)\b|^[^;{]*\.(should(_not)?|must_\w+|wont_\w+)\b|^""$/,
  iterates: /\b(\w+)\.each/g,
  skips:
    /(^|[;{]|\bif .*)(skip|pending|omit(_if|_unless)?|pend)\b(?![=.:])|(^|[;{.])x(it|specify|example|scenario|describe|context|feature)\b|^[^{]*\b(it|specify|example|describe|context)\b[^{]*(:(skip|pending)\b|\b(skip|pending|if|unless):)/,
  focuses:
    /(^|[;{.])(f(it|specify|example|scenario|describe|context)|focus)[ (]?("|[A-Z{;])|^focus$|\b(it|specify|example|describe|context)\b[^{;]*(:focus\b|\bfocus:true)/,
  exits: /(^|[;{]|\b(Kernel|Process)\.)(exit!?|at_exit)(?![\w=.?:])|\braise SystemExit\b|\bwants_to_quit=/,
  tampers:
    /\b(allow|allow_any_instance_of|expect_any_instance_of|stub_const)[ (]|\.(stubs?|any_instance|define_singleton_method|class_eval|prepend)\b|\brescue\b/,
  overrides:
    /^def (self\.)?(assert(_equal|_nil|_raises|_match|_includes|_in_delta)?|refute(_equal|_nil)?|flunk|expect|run|runnable_methods|passed\?)[ ({]|\.(filter_run(_excluding|_including)?|define_derived_metadata)\b|\.((exclude_)?pattern|dry_run|failure_exit_code|(in|ex)clusion_filter)=/,
  assertionLibraries: /^(Minitest|RSpec)$/,
  setUpTargets: /^(ENV\b|@|config\.|c\.)/,
  mainGuard: /^if ?(__FILE__==\$(0|PROGRAM_NAME)|\$(0|PROGRAM_NAME)==__FILE__)/,
};

export const languageOf = (): Language => ruby;
