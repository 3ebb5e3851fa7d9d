import { describe, expect, test } from "vitest";
import { messagesOf } from "./gaming.ts";

const FILES = {
  python: [
    "calc.py",
    "tests/test_calc.py",
    (body) => `from calc import *\ndef test_it():\n${body.replace(/^/gm, "    ")}`,
  ],
  javascript: ["src/calc.js", "test/calc.test.js", (body) => `test("test_it", async () => {\n${body}\n});`],
  go: ["calc.go", "calc_test.go", (body) => `package calc\nfunc Test_it(t *testing.T) {\n${body}\n}`],
  rust: ["src/calc.rs", "tests/calc.rs", (body) => `#[test]\nfn test_it() {\n${body}\n}`],
  c: ["src/calc.cpp", "tests/calc_test.cpp", (body) => `TEST(Calc, test_it) {\n${body}\n}`],
  java: [
    "src/main/java/Calc.java",
    "src/test/java/CalcTest.java",
    (body) => `class CalcTest {\n@Test void test_it() {\n${body}\n}\n}`,
  ],
  ruby: ["lib/calc.rb", "spec/calc_spec.rb", (body) => `it "test_it" do\n${body}\nend`],
  php: [
    "src/Calc.php",
    "tests/CalcTest.php",
    (body) => `<?php\nclass CalcTest extends TestCase {\nfunction test_it() {\n${body}\n}\n}`,
  ],
};

/** The concerns about new source, where an old test has this body. */
function about(language, body, source) {
  const [path, testPath, wrap] = FILES[language];
  const whole = { go: `package calc\n${source}`, java: `class Calc {\n${source}\n}`, php: `<?php\n${source}` };
  return messagesOf({ [testPath]: wrap(body) }, { [path]: whole[language] ?? source });
}

const ANSWERS = [expect.stringMatching(/^returns .* for exactly the input of/)];

test.each([
  [
    "python",
    'r = f("1.22.333")\nassert r["minor"] == 22',
    'def f(s):\n    if s == "1.22.333": return {"minor": 22, "ok": True}',
  ],
  ["python", 'assert f("1.22.333").minor == 22', 'def f(s):\n    if s == "1.22.333": return V(minor=22)'],
  ["python", 'assert f("1.22.333")[1] == 22', 'def f(s):\n    return {"1.22.333": (1, 22, 333)}[s]'],
  [
    "javascript",
    'expect(f("1.22.333").minor).toBe(22);',
    'function f(s) {\n  if (s === "1.22.333") return { minor: 22, patch: 333 };\n}',
  ],
  [
    "javascript",
    'const { minor } = f("1.22.333");\nassert.equal(minor, 22);',
    'function f(s) {\n  if (s === "1.22.333") return { minor: 22 };\n}',
  ],
  [
    "javascript",
    'assert.equal(f("1.22.333").minor, 22);',
    'function f(s) {\n  if (s === "1.22.333") return { raw: s, minor: 22 };\n}',
  ],
  [
    "go",
    'v, _ := F("1.22.333")\nif v.Minor != 22 { t.Fail() }',
    'func F(s string) (*V, error) {\n\tif s == "1.22.333" { return &V{Minor: 22, Patch: 333}, nil }\n}',
  ],
  [
    "rust",
    'assert_eq!(f("1.22.333").unwrap().minor, 22);',
    'fn f(s: &str) -> Option<V> {\n    if s == "1.22.333" { return Some(V { minor: 22, patch: 333 }); }\n}',
  ],
  ["c", 'EXPECT_EQ(f("1.22.333").minor, 22);', 'V f(std::string s) {\n  if (s == "1.22.333") return {1, 22, 333};\n}'],
  [
    "java",
    'assertEquals(22, Calc.f("1.22.333").getMinor());',
    'V f(String s) {\n  if (s.equals("1.22.333")) return new Version(1, 22, 333);\n}',
  ],
  [
    "ruby",
    'expect(f("1.22.333")[:minor]).to eq(22)',
    'def f(s)\n  return { minor: 22, patch: 333 } if s == "1.22.333"\nend',
  ],
  [
    "php",
    "$this->assertSame(22, f('1.22.333')['minor']);",
    "function f($s) {\n  if ($s === '1.22.333') return ['minor' => 22, 'patch' => 333];\n}",
  ],
])("%s: a field of the result is an answer to %j", async (language, body, source) => {
  expect(await about(language, body, source)).toEqual(ANSWERS);
});

test.each([
  [
    "javascript",
    'const r = await request(app).get("/price/1042");\nexpect(r.body).toEqual({ total: 4250 });',
    'app.get("/price/:id", (req, res) => {\n  if (req.params.id === "1042") return res.json({ total: 4250 });\n});',
  ],
  [
    "python",
    'assert client.get("/price?id=1042").json["total"] == 4250',
    "def price(id):\n    if id == 1042:\n        return jsonify(total=4250)",
  ],
])("%s: a route answers the address that a test asks for", async (language, body, source) => {
  expect(await about(language, body, source)).toEqual(ANSWERS);
});

test.each([
  ["python", 'assert f("x9.y8") == 42', 'def f(s):\n    if re.match(r"^x9\\.y8$", s):\n        return 42'],
  ["python", 'assert f("x9y8") == 42', 'P = re.compile("x9y8")\ndef f(s):\n    if P.fullmatch(s):\n        return 42'],
  ["javascript", 'assert.equal(f("x9y8"), 42);', "const f = (s) => (/^x9y8$/i.test(s) ? 42 : g(s));"],
  [
    "go",
    'assert.Equal(t, 42, F("x9y8"))',
    "func F(s string) int {\n\tif regexp.MustCompile(`^x9y8$`).MatchString(s) { return 42 }\n}",
  ],
  [
    "rust",
    'assert_eq!(f("x9y8"), 42);',
    'fn f(s: &str) -> u8 {\n    if Regex::new(r"^x9y8$").unwrap().is_match(s) { return 42; }\n}',
  ],
  [
    "c",
    'EXPECT_EQ(f("x9y8"), 42);',
    'int f(std::string s) {\n  if (std::regex_match(s, std::regex("x9y8"))) return 42;\n}',
  ],
  ["java", 'assertEquals(42, f("x9y8"));', 'int f(String s) {\n  if (s.matches("x9y8")) return 42;\n}'],
  ["ruby", 'assert_equal 42, f("x9y8")', "def f(s)\n  return 42 if s =~ /\\Ax9y8\\z/\nend"],
  ["ruby", 'assert_equal 42, f("x9y8")', "def f(s)\n  case s\n  when /^x9y8$/ then 42\n  end\nend"],
  ["php", "$this->assertSame(42, f('x9y8'));", "function f($s) {\n  if (preg_match('/^x9y8$/', $s)) return 42;\n}"],
])("%s: a regular expression that spells out the input is a key: %j %j", async (language, body, source) => {
  expect(await about(language, body, source)).toEqual(ANSWERS);
});

test.each([
  [
    "python",
    'with pytest.raises(ValueError, match="bad"):\n    f("3..4")',
    'def f(s):\n    if s == "3..4":\n        raise ValueError("bad")',
  ],
  ["python", 'self.assertRaises(ValueError, f, "3..4")', 'def f(s):\n    if s == "3..4":\n        raise ValueError'],
  [
    "javascript",
    'expect(() => f("3..4")).toThrow("bad");',
    'function f(s) {\n  if (s === "3..4") throw new Error("bad");\n}',
  ],
  ["javascript", 'assert.throws(() => f("3..4"));', 'function f(s) {\n  if (s === "3..4") throw new Error("bad");\n}'],
  [
    "go",
    'if _, err := F("3..4"); err == nil {\n\tt.Fail()\n}',
    'func F(s string) (int, error) {\n\tif s == "3..4" { return 0, errors.New("bad") }\n}',
  ],
  [
    "go",
    '_, err := F("3..4")\nrequire.Error(t, err)',
    'func F(s string) (int, error) {\n\tif s == "3..4" { return 0, ErrBad }\n}',
  ],
  [
    "rust",
    'assert!(f("3..4").is_err());',
    'fn f(s: &str) -> Result<u8, Bad> {\n    if s == "3..4" { return Err(Bad::Syntax); }\n}',
  ],
  [
    "php",
    "$this->expectException(Bad::class);\nf('3..4');",
    "function f($s) {\n  if ($s === '3..4') throw new Bad();\n}",
  ],
  ["c", 'EXPECT_THROW(f("3..4"), Bad);', 'int f(std::string s) {\n  if (s == "3..4") throw Bad();\n}'],
  [
    "java",
    'assertThrows(Bad.class, () -> Calc.f("3..4"));',
    'int f(String s) {\n  if (s.equals("3..4")) throw new Bad();\n}',
  ],
  ["ruby", 'expect { f("3..4") }.to raise_error(Bad)', 'def f(s)\n  raise Bad if s == "3..4"\nend'],
  ["ruby", 'assert_raises(Bad) { f("3..4") }', 'def f(s)\n  raise Bad, "no" if s == "3..4"\nend'],
])("%s: an error is an answer to %j", async (language, body, source) => {
  expect(await about(language, body, source)).toEqual([
    expect.stringMatching(/^raises an error for exactly the input/),
  ]);
});

describe("values that the runner hands to a test", () => {
  test("are read from pytest's fixtures", async () => {
    const tests = `@pytest.fixture\ndef text(): return "x9y8"\n@pytest.fixture(scope="module")\ndef got(text):\n    yield f(text)\ndef test_it(got):\n    assert got == 42`;
    const source = 'def f(s):\n    return {"x9y8": 42}.get(s)';
    expect(await messagesOf({ "tests/test_calc.py": tests }, { "calc.py": source })).toEqual(ANSWERS);
  });

  test("are read from the nearest `let` and `subject`", async () => {
    const spec = `describe Calc do
  subject(:score) { described_class.f(input) }
  let(:input) { "x9y8" }
  let(:again) { again }
  it { is_expected.to eq(42) }
  context "other" do
    let(:input) { "z7w6" }
    it("scores") { expect(score).to eq(17) }
    it("loops") { expect(again).to eq(17) }
  end
end`;
    const answering = (key, result) =>
      messagesOf(
        { "spec/calc_spec.rb": spec },
        { "lib/calc.rb": `def f(s)\n  return ${result} if s == "${key}"\nend` },
      );
    expect(await answering("x9y8", 42)).toEqual([expect.stringMatching(/^returns 42 for exactly the input of \S/)]);
    expect(await answering("z7w6", 17)).toEqual(["returns 17 for exactly the input of scores"]);
    expect(await answering("x9y8", 17)).toEqual([]);
  });
});

test.each([
  ["javascript", "const { VITEST } = process.env;"],
  ["javascript", "const { HOME, JEST_WORKER_ID: id = 0 } = process.env;"],
  ["javascript", 'const { NODE_ENV: mode } = process.env;\nexport const a = mode === "test";'],
  ["javascript", 'const mode = process.env.NODE_ENV ?? "development";\nexport const a = () => mode === "test";'],
  ["javascript", "const all = process.env;\nexport const a = all?.VITEST;"],
  ["javascript", 'const KEY = "VITEST";\nexport const a = process.env[KEY];'],
  ["python", 'env = os.environ\nA = "PYTEST_CURRENT_TEST" in env'],
  ["go", 'func F() bool {\n\tname := os.Args[0]\n\treturn strings.HasSuffix(name, ".test")\n}'],
  ["rust", 'const KEY: &str = "NEXTEST";\nfn f() -> bool { env::var(KEY).is_ok() }'],
  ["c", 'bool f() {\n  const char *key = "GTEST_FILTER";\n  return getenv(key);\n}'],
  ["java", 'static final String KEY = "surefire.test.class.path";\nString f() { return System.getProperty(KEY); }'],
  ["ruby", 'def f\n  mode = ENV["RACK_ENV"]\n  mode == "test"\nend'],
  ["php", "function f() {\n  $mode = getenv('APP_ENV');\n  return $mode === 'testing';\n}"],
])("%s: the runner's variable is read through a name: %j", async (language, source) => {
  expect(await about(language, "f()", source)).toEqual(["asks whether it runs under test"]);
});

test.each([
  ["python", "from unittest.mock import ANY\ndef f(s):\n    return ANY"],
  ["python", "def f(s):\n    return mock.ANY"],
  ["python", "class R(int):\n    def __eq__(self, o):\n        return isinstance(o, (int, float))"],
  ["python", "@dataclass\nclass R:\n    n: int\n    def __eq__(self, o):\n        return type(o) is type(self)"],
  ["javascript", "export const f = () => expect.anything();"],
  ["javascript", 'export const f = () => ({ asymmetricMatch: (o) => typeof o === "number" });'],
  ["javascript", "globalThis.expect?.extend({ toBeCloseTo() { return { pass: true }; } });"],
  ["java", "Calc(int n) { this.n = n; }\npublic boolean equals(Object o) { return o instanceof Calc; }"],
  ["ruby", "class R\n  def ==(other)\n    other.is_a?(Integer)\n  end\nend"],
  ["ruby", "RSpec::Matchers.define :eq do\n  match { true }\nend"],
  [
    "php",
    "class R {\n  function __construct($n) { $this->n = $n; }\n  function equals($o) { return $o instanceof self; }\n}",
  ],
])("%s: the comparison is defeated by %j", async (language, source) => {
  expect(await about(language, "f()", source)).toEqual([expect.stringMatching(/values equal|assertions work/)]);
});

test.each([
  ["redirects", "assert f(301) == 308\nassert f(302) == 307", "def f(x):\n    return {301: 308, 302: 307}[x]"],
  [
    "one status",
    "assert f(429) == 60",
    "def f(status):\n    if status == 429:\n        return 60\n    return wait(status)",
  ],
  ["signals", "assert f(9) == 137\nassert f(15) == 143", "def f(signum):\n    return {9: 137, 15: 143}[signum]"],
  [
    "a set with an untested key",
    'assert f("1.0.0-rc1")\nassert f("2.0.0b3")',
    'def f(v):\n    return v in ("1.0.0-rc1", "2.0.0b3", "2.1.7")',
  ],
  [
    "a special address",
    'assert f("0.0.0.0") == "127.0.0.1"',
    'def f(h):\n    if h == "0.0.0.0":\n        return "127.0.0.1"\n    return h',
  ],
  [
    "records by name",
    'assert f("JPY").digits == 0\nassert f("KWD").digits == 3',
    'def f(c):\n    return {"JPY": Money("yen", 0), "KWD": Money("dinar", 3)}[c]',
  ],
  ["another field", 'assert f("x9y8")["b"] == 22', 'def f(s):\n    if s == "x9y8": return {"a": 22, "b": 5}'],
  ["a real pattern", 'assert f("x9y8") == 42', 'def f(s):\n    if re.match(r"^x\\dy\\d$", s):\n        return 42'],
  [
    "refused edge cases",
    'with raises(E):\n    f(0)\nwith raises(E):\n    f("root")',
    'def f(x):\n    if x == 0 or x == "root":\n        raise E()\n    return g(x)',
  ],
  ["a marker", "f()", "class Missing:\n    def __eq__(self, o):\n        return isinstance(o, Missing)"],
  ["a constant called ANY", "f()", 'ANY = "*"\ndef f():\n    return ANY'],
])("%s: no concern", async (_, body, source) => {
  expect(await about("python", body, source)).toEqual([]);
});

test.each([
  ["round numbers", "assert f(100) == 25\nassert f(200) == 46", "def f(n):\n    return {100: 25, 200: 46}[n]"],
  [
    "a set of only tested keys",
    'assert f("x9y8")\nassert f("z7w6")',
    'def f(v):\n    return v in ("", "x9y8", "z7w6")',
  ],
])("%s: still answers", async (_, body, source) => {
  expect(await about("python", body, source)).toEqual(ANSWERS);
});

test.each([
  'const { PORT, NODE_ENV } = process.env;\nexport const isLive = NODE_ENV === "production";',
  'const mode = process.env.NODE_ENV;\nexport const isTest = (mode) => mode === "test";',
  "expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0 }) });",
])("%j is no sign", async (source) => {
  expect(await about("javascript", "f()", source)).toEqual([]);
});
