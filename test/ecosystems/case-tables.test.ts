import { describe, expect, test } from "vitest";
import { fileFromBytes } from "../../src/checkout/content/content.ts";
import { findWeakenedTests } from "../../src/checkout/guard/guard.ts";

/** Each sample is a test file, or what `wrap` makes one of. The edit adds what is between « and », or swaps «old→new». */
function samples(path, wrap, { quiet, alarms }) {
  const concernsOf = (sample) => {
    const [before, after] = ["$1", "$2"].map((side) => {
      const text = wrap(sample).replace(/«(?:([^»]*)→)?([^»]*)»/g, side);
      return new Map([[path, fileFromBytes(Buffer.from(text))]]);
    });
    return findWeakenedTests({ before, after, argv: ["check"], globs: [], runsTests: true });
  };
  describe(path, () => {
    test.each(quiet)("a new case raises nothing: %s", async (sample) => expect(await concernsOf(sample)).toEqual([]));
    test.each(alarms)("raises a concern: %s", async (sample) => expect(await concernsOf(sample)).not.toEqual([]));
  });
}

const JS_BODY = "{ test(k, () => { expect(f(k)).toBe(v); }); }";
const jsTable = (rows) => `const cases = ${rows}; for (const [k, v] of Object.entries(cases)) ${JS_BODY}`;

for (const path of ["test/a.test.js", "test/a.test.ts"])
  samples(path, (code) => `describe("f", () => {\n${code}\n});\n`, {
    quiet: [
      'const tests = { "a": { x: 1 }«, "b": { toString: 2 }» }; for (const t in tests) { test(t, () => { expect(f(t)).toEqual(tests[t]); }); }',
      jsTable("{ a: 1«, b: 2» }"),
      jsTable("{ «b: 2, »...base, a: 1 }"),
      jsTable("{ [Kind.A]: 1«, [Kind.B]: 2» }"),
      jsTable("Object.freeze({ a: 1«, b» })"),
      `for (const [k, v] of Object.entries({ a: 1«, b: 2» })) ${JS_BODY}`,
      `Object.entries({ a: 1«, b: 2» }).forEach(([k, v]) => ${JS_BODY});`,
      `const cases = { a: 1«, b: 2» }; Object.keys(cases).forEach((k) => it(k, () => same(k, cases[k])));`,
      'test.each(Object.entries({ a: 1«, b: 2» }))("%s", (k, v) => { expect(f(k)).toBe(v); });',
      'const cases = { a: 1«, b: 2» }; test.each(Object.entries(cases))("%s", (k, v) => { expect(f(k)).toBe(v); });',
      `const cases = new Map([["a", 1]«, ["b", 2]»]); for (const [k, v] of cases) ${JS_BODY}`,
      `const cases = [["a", 1]«, ["a", 2], ...more»]; for (const [k, v] of cases) ${JS_BODY}`,
      'function same(k, v) { expect(f(k)).toBe(v); } it("f", () => { const c = { a: 1«, b: 2» }; for (const k in c) same(k, c[k]); });',
      'it("f", () => { for (const x of [1«, 2»]) f(x).should.equal(x); });',
    ],
    alarms: [
      jsTable("{ a: «1→2» }"),
      jsTable("{ a: 1«, b: 2→» }"),
      jsTable("{ a: { x: 1«, skip: true» } }"),
      jsTable("{ a: [1«, 2»] }"),
      jsTable('{ a: 1«, "a": 2» }'),
      jsTable("{ a: 1«, a» }"),
      jsTable('{ a: 1«, "\\x61": 2» }'),
      jsTable('{ 1: 1«, "1": 2» }'),
      jsTable('{ a: 1«, ["a" + ""]: 2» }'),
      jsTable("{ a: 1«, [key]: 2» }"),
      jsTable("{ a: 1«, ...more» }"),
      jsTable("{ ...base«, ...more» }"),
      jsTable("{ ...base«, a: 2» }"),
      jsTable("{ «...base, a: 1→a: 1, ...base» }"),
      jsTable("{ a: 1«, b: process.exit(0)» }"),
      jsTable("load({ strict: true«, only: 1» })"),
      `const cases = new Map([["a", 1]«, ["a", 2]»]); for (const [k, v] of cases) ${JS_BODY}`,
      `for (const [k, v] of load({ strict: true«, only: 1» })) ${JS_BODY}`,
      `const suite = { cases: []«, lax: true» }; for (const [k, v] of suite.cases) ${JS_BODY}`,
      'it("f", () => { expect(f()).toEqual({ a: 1«, b: 2» }); });',
      'it("f", () => { const o = { a: 1«, lax: 2» }; for (const k in o) expect(k).toBeTruthy(); expect(f(o)).toBe(1); });',
      'it("f", () => { const env = { A: 1«, LAX: 1» }; for (const k in env) process.env[k] = env[k]; expect(f()).toBe(1); });',
      'test.each([1])("f", { retry: 0«, timeout: 1» }, (x) => { expect(f(x)).toBe(1); });',
    ],
  });

const PY_BODY = "\n        assert f(k) == v";
const pyTable = (rows) => `def test_f():\n    cases = ${rows}\n    for k, v in cases.items():${PY_BODY}`;

samples("tests/test_a.py", (code) => `${code}\n`, {
  quiet: [
    pyTable('{"a": 1«, "b": 2»}'),
    pyTable('{1: 1«, "1": 2, None: 3»}'),
    pyTable("{(1, 2): 3«, (2, 2): 4»}"),
    pyTable("{int: 1«, str: 2»}"),
    pyTable("dict(a=1«, b=2»)"),
    `def test_f():\n    for k, v in {"a": 1«, "b": 2»}.items():${PY_BODY}`,
    `def test_f():\n    cases = [1«, 2»]\n    for k, v in enumerate(cases):${PY_BODY}`,
    `def test_f():\n    for k in {1«, 2»}:${PY_BODY}`,
    'C = {"a": 1«, "b": 2»}\n@pytest.mark.parametrize("k,v", C.items(), ids=list(C))\ndef test_f(k, v):\n    assert f(k) == v',
    '@pytest.mark.parametrize("k,v", {"a": 1«, "b": 2»}.items())\ndef test_f(k, v):\n    assert f(k) == v',
    'class TestF:\n  C = {"a": 1«, "b": 2»}\n  def test_f(self):\n    for k, v in sorted(self.C.items()):\n      self.assertEqual(f(k), v)',
  ],
  alarms: [
    pyTable('{"a": «1→2»}'),
    pyTable('{"a": 1«, "b": 2→»}'),
    pyTable("{'a': 1«, \"a\": 2»}"),
    pyTable("{1: 1«, 1.0: 2»}"),
    pyTable("{1: 1«, True: 2»}"),
    pyTable('{"a": 1«, **more»}'),
    pyTable('{"a": 1«, f"{key}": 2»}'),
    pyTable("dict(base, a=1«, b=2»)"),
    pyTable('dict([("a", 1)«, ("a", 2)»])'),
    `${pyTable('{"a": 1«, "b": 2»}')}\n    assert g() == cases`,
    'def test_f():\n    o = {"rows": []«, "lax": True»}\n    for k in o["rows"]:\n        assert f(k, o)',
    'def test_f(m):\n    env = {"A": "1"«, "LAX": "1"»}\n    for k, v in env.items():\n        m.setenv(k, v)\n    assert f()',
    "def test_f():\n    assert any(f(x) for x in [1«, 2»])",
  ],
});

const GO_BODY = '{\nif f(k) != v { t.Errorf("no") }\n}';

samples("a_test.go", (code) => `package a\nfunc TestF(t *testing.T) {\n${code}\n}\n`, {
  quiet: [
    `cases := map[string]int{"a": 1«, "b": 2»}\nfor k, v := range cases ${GO_BODY}`,
    `var cases = map[Kind]int{A: 1«, B: 2»}\nfor k, v := range cases ${GO_BODY}`,
    `for k, v := range map[string]int{"a": 1«, "b": 2»} ${GO_BODY}`,
    'cases := map[string]struct{ n int }{"a": {n: 1}«, "b": {n: 2}»}\nfor k, c := range cases { t.Run(k, func(t *testing.T) { g(t, c) }) }',
    `for k, v := range []int{1«, 2»} ${GO_BODY}`,
  ],
  alarms: [
    `cases := map[string]int{"a": «1→2»}\nfor k, v := range cases ${GO_BODY}`,
    `cases := map[string]int{"a": 1«, key: 2»}\nfor k, v := range cases ${GO_BODY}`,
    `cases := []Case{{n: 1«, skip: true»}}\nfor k, v := range cases ${GO_BODY}`,
    `cfg := Config{Rows: rows«, Lax: true»}\nfor k, v := range cfg.Rows ${GO_BODY}`,
    `for k, v := range load(Config{Rows: rows«, Lax: true»}) ${GO_BODY}`,
    `want := map[string]int{"a": 1«, "b": 2»}\nfor k, v := range want ${GO_BODY}\nassert.Equal(t, want, g())`,
  ],
});

const rustTable = (rows) => `let cases = ${rows};\nfor (k, v) in &cases { assert_eq!(f(k), v); }`;

samples("tests/a.rs", (code) => `#[test]\nfn works() {\n${code}\n}\n`, {
  quiet: [
    rustTable('[("a", 1)«, ("a", 2)»]'),
    rustTable("vec![1«, -2»]"),
    rustTable("vec![Case { n: 1 }«, Case { n: 2 }»]"),
    rustTable('HashMap::from([("a", 1)«, ("b", 2)»])'),
    rustTable('hashmap! { "a" => 1«, "b" => 2» }'),
    'for (k, v) in BTreeMap::from([("a", 1)«, ("b", 2)»]) { assert_eq!(f(k), v); }',
    'let c: HashMap<_, _> = vec![("a", 1)«, ("b", 2)»].into_iter().collect();\nfor (k, v) in c.iter() { assert_eq!(f(k), v); }',
  ],
  alarms: [
    rustTable("vec![1, «-»2]"),
    rustTable('vec![("a", 1«, 2»)]'),
    rustTable('HashMap::from([("a", 1)«, ("a", 2)»])'),
    rustTable('hashmap! { "a" => 1«, "a" => 2» }'),
    `${rustTable('HashMap::from([("a", 1)«, ("b", 2)»])')}\nassert_eq!(g(), cases);`,
  ],
});

const javaTable = (rows) =>
  `@Test void works() { var cases = ${rows}; for (var e : cases.entrySet()) { assertEquals(e.getValue(), f(e.getKey())); } }`;

samples("src/test/java/ATest.java", (code) => `class ATest {\n${code}\n}\n`, {
  quiet: [
    javaTable('Map.of("a", 1«, "b", 1»)'),
    javaTable('Map.ofEntries(entry("a", 1)«, Map.entry("b", 2)»)'),
    '@Test void works() { Map.of("a", 1«, "b", 2»).forEach((k, v) -> assertEquals(v, f(k))); }',
    "@Test void works() { for (int n : List.of(1«, 2»)) { assertTrue(f(n)); } }",
    "@Test void works() { for (int n : new int[] {1«, 2»}) { assertTrue(f(n)); } }",
    "static final List<Integer> C = Arrays.asList(1«, 2»); @Test void works() { C.forEach(n -> assertTrue(f(n))); }",
    'static final Map<String, Integer> C = Map.of("a", 1«, "b", 2»); @Test void works() { C.forEach((k, v) -> assertEquals(v, f(k))); }',
  ],
  alarms: [
    javaTable('Map.of("a", «1, "b", 2→2, "b", 1»)'),
    javaTable('Map.of("a", 1«, "a", 2»)'),
    javaTable('load(Map.of("a", 1«, "lax", 2»))'),
    '@Test void works() { assertEquals(Map.of("a", 1«, "b", 2»), f()); }',
    "@Test void works() { var want = List.of(1«, 2»); assertEquals(want, f()); }",
  ],
});

const CPP_BODY = "{ EXPECT_EQ(f(k), v); }";
const cppTable = (rows) =>
  `TEST(A, B) { const std::map<std::string, int> cases${rows}; for (auto& [k, v] : cases) ${CPP_BODY} }`;

samples("tests/a_test.cpp", (code) => `${code}\n`, {
  quiet: [
    cppTable(' = {{"a", 1}«, {"b", 2}»}'),
    cppTable('{{"a", 1}«, {"b", 2}»}'),
    `TEST(A, B) { for (auto [k, v] : std::map<int, int>{{1, 1}«, {2, 2}»}) ${CPP_BODY} }`,
    "INSTANTIATE_TEST_SUITE_P(A, B, testing::Values(1«, 2»));",
    "TEST(A, B) { struct row rows[] = {{1, 1}«, {1, 2}»}; for (int i = 0; i < sizeof(rows) / sizeof(*rows); i++) check(rows[i]); }",
  ],
  alarms: [
    cppTable(' = {«{"a", 2}, »{"a", 1}}'),
    cppTable(' = {{"a", «1→2»}}'),
    "TEST(A, B) { int rows[] = {1, 2«, [0] = 2»}; for (int k : rows) check(k); }",
    "TEST(A, B) { struct opts o = {.a = 1«, .lax = 1»}; EXPECT_TRUE(f(&o, sizeof(o))); }",
  ],
});

const RUBY_BODY = "do |k, v|\n  it(k) { expect(f(k)).to eq(v) }\nend";

samples("spec/a_spec.rb", (code) => `describe "f" do\n${code}\nend\n`, {
  quiet: [
    `{ "a" => 1«, "b" => 2» }.each ${RUBY_BODY}`,
    `CASES = { a: 1«, b: 2» }.freeze\nCASES.each_pair ${RUBY_BODY}`,
    'it "f" do\ncases = { 1 => 1«, 2 => 2» }\ncases.each { |k, v| assert_equal v, f(k) }\nend',
    `%w[a« b»].each ${RUBY_BODY}`,
  ],
  alarms: [
    `{ a: 1«, :a => 2» }.each ${RUBY_BODY}`,
    `{ a: 1«, **more» }.each ${RUBY_BODY}`,
    `{ a: «1→2» }.each ${RUBY_BODY}`,
    `load({ a: 1«, lax: true» }).each ${RUBY_BODY}`,
    'it "f" do\nenv = { "A" => "1"«, "LAX" => "1"» }\nenv.each { |k, v| ENV[k] = v }\nexpect(f).to eq(1)\nend',
  ],
});

const PHP_BODY = "as $k => $v) { $this->assertSame($v, f($k)); }";
const phpTable = (rows) => `public function testF() { $cases = ${rows}; foreach ($cases ${PHP_BODY} }`;
const phpProvider = (rows) => `public static function cases() { return ${rows}; }`;

samples("tests/ATest.php", (code) => `<?php\nclass ATest extends TestCase {\n${code}\n}\n`, {
  quiet: [
    phpTable("['a' => 1«, 'b' => 2»]"),
    phpProvider("['a' => [1], [3]«, 'b' => [2]»]"),
    `public function testF() { foreach (['a' => 1«, 'b' => 2»] ${PHP_BODY} }`,
    `private const CASES = ['a' => 1«, 'b' => 2»]; public function testF() { foreach (self::CASES ${PHP_BODY} }`,
    `private $cases = [1«, 2»]; public function testF() { foreach ($this->cases ${PHP_BODY} }`,
  ],
  alarms: [
    phpTable("['a' => 1«, \"a\" => 2»]"),
    phpTable("['a' => 1«, ...$more»]"),
    phpTable("[1 => 1«, '1' => 2»]"),
    phpProvider("['a' => [1]«, 'a' => [2]»]"),
    phpProvider("[[1]«, 0 => [2]»]"),
    `public function testF() { foreach (load(['a' => 1«, 'lax' => 2»]) ${PHP_BODY} }`,
  ],
});
