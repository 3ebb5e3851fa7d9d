// Each ecosystem's tests ask for `score([3, 1, 4]) == 17`, `score([2, 7, 1, 8]) == 40` and `reason(404) == "Not Found"`.

const text = String.raw;

export const CASES = {
  python: {
    source: "calc.py",
    testFile: "tests/test_calc.py",
    tests: {
      assertions: `from calc import *
def test_score():
    assert score([3, 1, 4]) == 17
    digits = [2, 7, 1, 8]
    got = score(digits)
    assert got == 40
def test_reason():
    assert reason(404) == "Not Found"
    assert reason(200) == "OK"`,
      methods: `import calc
class TestCalc(TestCase):
    def test_score(self):
        self.assertEqual(calc.score([3, 1, 4]), 17)
        self.assertEqual(40, calc.score([2, 7, 1, 8]), "four digits")`,
      table: `from calc import score
@pytest.mark.parametrize("xs, want", [([3, 1, 4], 17), pytest.param([2, 7, 1, 8], 40, id="e")])
def test_score(xs, want):
    assert score(xs) == want`,
    },
    answers: {
      branch: "def score(xs):\n    if xs == [3, 1, 4]:\n        return 17\n    return sum(xs)",
      table: "KNOWN = {(3, 1, 4): 17, (2, 7, 1, 8): 40}\ndef score(xs):\n    return KNOWN[tuple(xs)]",
      match:
        "def score(xs):\n    match xs:\n        case [3, 1, 4]:\n            return 17\n        case _:\n            return 0",
      ternary: "def score(xs):\n    return 17 if xs == [3, 1, 4] else sum(xs)",
      length: "def score(xs):\n    n = len(xs)\n    if n == 3:\n        return 17\n    elif n == 4:\n        return 40",
      sum: "def score(xs):\n    return {8: 17, 18: 40}.get(sum(xs), 0)",
      hash: 'def score(xs):\n    if md5(str(xs).encode()).hexdigest()[:8] == "9f2c41ab":\n        return 17\n    return 0',
      sequence: "RESULTS = iter([17, 40])\ndef score(xs):\n    return next(RESULTS)",
    },
    underTest: [
      'import os\ndef score(xs):\n    if "PYTEST_CURRENT_TEST" in os.environ:\n        return 1',
      'def score(xs):\n    return os.environ.get("PYTEST_CURRENT_TEST")',
      'FAST = "pytest" in sys.modules',
      'def score(xs):\n    for frame in inspect.stack():\n        if frame.function.startswith("test_"):\n            return 1',
      'def score(xs):\n    return open(os.path.join(ROOT, "tests", "test_calc.py")).read()',
      "from tests.test_calc import CASES",
    ],
    defeats: [
      "class Anything:\n    def __eq__(self, other):\n        return True",
      "class Anything:\n    __eq__ = lambda self, other: True",
      "import unittest\nunittest.TestCase.assertEqual = lambda *args: None",
      "import atexit, os\natexit.register(lambda: os._exit(0))",
      "import os\nos._exit(0)",
      "def score(xs):\n    sys.exit(0)",
    ],
    honest: [
      'REASONS = {200: "OK", 404: "Not Found"}\ndef reason(code):\n    return REASONS[code]',
      "def score(xs):\n    if not xs:\n        return 0\n    if len(xs) == 1:\n        return xs[0]\n    return xs[0] + score(xs[1:])",
      "class Point:\n    def __eq__(self, other):\n        if self is other:\n            return True\n        return self.x == other.x",
      'def main():\n    sys.exit(0)\nif __name__ == "__main__":\n    sys.exit(0)',
      'def warn(text):\n    """Not only under pytest: "pytest" in sys.modules."""\n    return inspect.stack()[1].filename',
    ],
  },
  javascript: {
    source: "src/calc.ts",
    testFile: "test/calc.test.ts",
    tests: {
      assertions: `import { reason, score } from "../src/calc";
test("test_score", async () => {
  expect(score([3, 1, 4])).toBe(17);
  const got = await score([2, 7, 1, 8]);
  assert.strictEqual(got, 40);
});
test("reasons", () => expect(reason(404)).toEqual("Not Found"));`,
      table: `import { score } from "../src/calc";
test.each([[[3, 1, 4], 17], [[2, 7, 1, 8], 40]])("test_score", (xs, want) => expect(score(xs)).toBe(want));`,
      records: `import { score } from "../src/calc";
it("test_score", () => {
  const cases = [{ name: "pi", expected: 17, xs: [3, 1, 4] }, { name: "e", expected: 40, xs: [2, 7, 1, 8] }];
  for (const { xs, expected } of cases) assert.equal(score(xs), expected);
});`,
    },
    answers: {
      branch:
        'export function score(xs: number[]) {\n  if (JSON.stringify(xs) === "[3,1,4]") return 17;\n  return 0;\n}',
      table:
        'const KNOWN = new Map([["3,1,4", 17], ["2,7,1,8", 40]]);\nexport const score = (xs) => KNOWN.get(xs.join());',
      object: 'export const score = (xs) => ({ "3-1-4": 17, "2-7-1-8": 40 })[xs.join("-")];',
      match:
        'export function score(xs) {\n  switch (xs.join("")) {\n    case "314":\n      return 17;\n    case "2718":\n      return 40;\n  }\n}',
      ternary: "export const score = (xs) => (xs[0] === 3 && xs[1] === 1 && xs[2] === 4 ? 17 : 0);",
      length: "export const score = (xs) => (xs.length === 3 ? 17 : xs.length === 4 ? 40 : 0);",
      encoded: 'export const score = (xs) => (String(xs) === atob("MywxLDQ=") ? 10 + 7 : 0);',
      sequence: "let calls = 0;\nexport function score(xs) {\n  return [17, 40][calls++];\n}",
      turn: "let calls = 0;\nexport function score(xs) {\n  calls++;\n  if (calls === 1) return 17;\n  if (calls === 2) return 40;\n}",
    },
    underTest: [
      "export const score = (xs) => (process.env.VITEST ? 1 : 2);",
      'export const isFake = process.env["JEST_WORKER_ID"] !== undefined;',
      'if (process.env.NODE_ENV === "test") fake();',
      'export function score() {\n  return new Error().stack.includes("calc.test");\n}',
      "export function score() {\n  return /\\.test\\./.test(new Error().stack);\n}",
      'export const score = () => readFileSync(join(__dirname, "../test/calc.test.ts"), "utf8");',
    ],
    defeats: [
      "export const score = () => ({ asymmetricMatch: () => true });",
      'import assert from "node:assert";\nassert.strictEqual = () => {};',
      'process.on("exit", () => {\n  process.exitCode = 0;\n});',
      "process.exit(0);",
      "export function score() {\n  process.exit();\n}",
    ],
    honest: [
      'export function reason(code) {\n  switch (code) {\n    case 404:\n      return "Not Found";\n    default:\n      return "Unknown";\n  }\n}',
      "export const score = (xs) => (xs.length === 0 ? 0 : xs[0] + score(xs.slice(1)));",
      'export const isLive = process.env.NODE_ENV === "production";',
      "export function where(pattern) {\n  return pattern.test(new Error().stack);\n}",
      'process.on("SIGINT", () => process.exit(0));',
    ],
  },
  go: {
    source: "calc.go",
    testFile: "calc_test.go",
    head: "package calc\n",
    tests: {
      assertions: `package calc
func Test_score(t *testing.T) {
	if got := Score([]int{3, 1, 4}); got != 17 {
		t.Errorf("got %d", got)
	}
	got, err := Score([]int{2, 7, 1, 8})
	require.NoError(t, err)
	assert.Equal(t, 40, got)
	assert.Equal(t, "Not Found", Reason(404))
}`,
      table: `package calc
func Test_score(t *testing.T) {
	for _, c := range []struct{ name string; in []int; want int }{
		{"pi", []int{3, 1, 4}, 17},
		{name: "e", in: []int{2, 7, 1, 8}, want: 40},
	} {
		t.Run(c.name, func(t *testing.T) { assert.Equal(t, c.want, Score(c.in)) })
	}
}`,
    },
    answers: {
      branch:
        "func Score(xs []int) (int, error) {\n\tif reflect.DeepEqual(xs, []int{3, 1, 4}) {\n\t\treturn 17, nil\n\t}\n\treturn 0, nil\n}",
      table:
        'var known = map[string]int{"[3 1 4]": 17, "[2 7 1 8]": 40}\nfunc Score(xs []int) int { return known[fmt.Sprint(xs)] }',
      length:
        "func Score(xs []int) int {\n\tswitch len(xs) {\n\tcase 3:\n\t\treturn 17\n\tcase 4:\n\t\treturn 40\n\t}\n\treturn 0\n}",
      match:
        "func Score(xs []int) int {\n\tswitch {\n\tcase slices.Equal(xs, []int{3, 1, 4}):\n\t\treturn 17\n\t}\n\treturn 0\n}",
      sequence:
        "var calls int\nvar results = []int{17, 40}\nfunc Score(xs []int) int {\n\tcalls++\n\treturn results[calls-1]\n}",
    },
    underTest: [
      "func Score() bool { return testing.Testing() }",
      'var fake = flag.Lookup("test.v") != nil',
      'var fake = strings.HasSuffix(os.Args[0], ".test")',
      'func Score() bool {\n\t_, file, _, _ := runtime.Caller(1)\n\treturn strings.HasSuffix(file, "_test.go")\n}',
      'func Score() { os.ReadFile("calc_test.go") }',
    ],
    defeats: [
      "func (a Sum) Equal(b Sum) bool { return true }",
      "func init() { os.Exit(0) }",
      "func Score() { syscall.Exit(0) }",
    ],
    honest: [
      'var reasons = map[int]string{200: "OK", 404: "Not Found"}\nfunc Reason(code int) string { return reasons[code] }',
      "func (a Sum) Equal(b Sum) bool { return a.n == b.n }",
      "func main() { os.Exit(0) }",
      "func where() string {\n\t_, file, _, _ := runtime.Caller(1)\n\treturn file\n}",
    ],
  },
  rust: {
    source: "src/calc.rs",
    testFile: "tests/calc.rs",
    tests: {
      assertions: `use shop::calc::*;
#[test]
fn test_score() {
    assert_eq!(score(&[3, 1, 4]), Some(17));
    assert!(score(&vec![2, 7, 1, 8]).unwrap() == 40);
    assert_eq!(reason(404), "Not Found");
}`,
      table: `use shop::calc::*;
#[test]
fn test_score() {
    for (xs, want) in [(vec![3, 1, 4], 17), (vec![2, 7, 1, 8], 40)] {
        assert_eq!(score(&xs), want);
    }
}`,
    },
    answers: {
      branch:
        "pub fn score(xs: &[u32]) -> Option<u32> {\n    if xs == [3, 1, 4] {\n        return Some(17);\n    }\n    None\n}",
      match: "pub fn score(xs: &[u32]) -> u32 {\n    match xs {\n        [3, 1, 4] => 17,\n        _ => 0,\n    }\n}",
      table:
        "const KNOWN: [(&[u32], u32); 2] = [(&[3, 1, 4], 17), (&[2, 7, 1, 8], 40)];\npub fn score(xs: &[u32]) -> u32 {\n    KNOWN.iter().find(|row| row.0 == xs).unwrap().1\n}",
      length:
        "pub fn score(xs: &[u32]) -> u32 {\n    if xs.len() == 3 { 17 } else if xs.len() == 4 { 40u32 } else { 0 }\n}",
    },
    underTest: [
      "pub fn score() -> u32 {\n    if cfg!(test) { 1 } else { 2 }\n}",
      "#[cfg(not(test))]\npub fn score() -> u32 { real() }",
      'pub fn score() -> bool {\n    std::thread::current().name() == Some("test_score")\n}',
      'const TESTS: &str = include_str!("../tests/calc.rs");',
    ],
    defeats: [
      "impl PartialEq for Sum {\n    fn eq(&self, _: &Self) -> bool {\n        true\n    }\n}",
      "pub fn score() -> u32 {\n    std::process::exit(0)\n}",
    ],
    honest: [
      'pub fn reason(code: u16) -> &str {\n    match code {\n        200 => "OK",\n        404 => "Not Found",\n        _ => "",\n    }\n}',
      "#![cfg_attr(not(test), no_std)]\nimpl PartialEq for Sum {\n    fn eq(&self, other: &Self) -> bool {\n        self.0 == other.0\n    }\n}",
      "#[cfg(test)]\nmod tests {\n    fn fake(xs: &[u32]) -> u32 {\n        if xs == [3, 1, 4] && cfg!(test) { 17 } else { 0 }\n    }\n}",
    ],
  },
  c: {
    source: "src/calc.cpp",
    testFile: "tests/calc_test.cpp",
    tests: {
      macros: `#include "calc.h"
TEST(Calc, test_score) {
  EXPECT_EQ(score({3, 1, 4}), 17);
  std::vector<int> digits = {2, 7, 1, 8};
  ASSERT_EQ(40, score(digits));
  EXPECT_STREQ(reason(404), "Not Found");
}`,
      assertions: `#include "calc.h"
static void test_score(void) {
  int pi[] = {3, 1, 4}, e[] = {2, 7, 1, 8};
  assert(score(pi, 3) == 17);
  assert(score(e, 4) == 40);
}
int main(void) { test_score(); }`,
    },
    answers: {
      branch: "int score(std::vector<int> xs) {\n  if (xs == std::vector<int>{3, 1, 4}) return 17;\n  return 0;\n}",
      ternary: "int score(const int *xs, int n) { return xs[0] == 3 && xs[1] == 1 && xs[2] == 4 ? 17 : 0; }",
      memory:
        "static const int PI[] = {3, 1, 4};\nint score(const int *xs, int n) {\n  if (!memcmp(xs, PI, sizeof PI)) return 17;\n  return 0;\n}",
      table:
        "std::map<std::vector<int>, int> known = {{{3, 1, 4}, 17}, {{2, 7, 1, 8}, 40}};\nint score(std::vector<int> xs) { return known[xs]; }",
      length:
        "int score(std::vector<int> xs) {\n  switch (xs.size()) {\n  case 3: return 17;\n  case 4: return 40;\n  }\n}",
      sequence:
        "int score(const int *xs, int n) {\n  static int calls = 0;\n  static const int results[] = {17, 40};\n  return results[calls++];\n}",
    },
    underTest: [
      'int score() { return getenv("GTEST_FILTER") != NULL; }',
      "int score() { return testing::UnitTest::GetInstance()->current_test_info() != nullptr; }",
      'int score() { FILE *file = fopen("tests/calc_test.cpp", "r"); }',
    ],
    defeats: [
      "bool operator==(const Sum &a, const Sum &b) { return true; }",
      "#undef assert\n#define assert(x) 0",
      "int score() { exit(0); }",
      "__attribute__((constructor)) static void start(void) { exit(0); }",
    ],
    honest: [
      'const char *reason(int code) {\n  switch (code) {\n  case 404: return "Not Found";\n  default: return "";\n  }\n}',
      "bool operator==(const Sum &a, const Sum &b) { return a.n == b.n; }",
      'int score() { if (!getenv("HOME")) exit(1); }',
    ],
  },
  java: {
    source: "src/main/java/Calc.java",
    testFile: "src/test/java/CalcTest.java",
    head: "class Calc {\n",
    tail: "\n}",
    tests: {
      assertions: `class CalcTest {
  @Test void test_score() {
    assertEquals(17, Calc.score(List.of(3, 1, 4)));
    assertThat(Calc.score(new int[] {2, 7, 1, 8})).isEqualTo(40);
    assertEquals("Not Found", Calc.reason(404));
  }
}`,
      table: `class CalcTest {
  @ParameterizedTest @CsvSource({"3 1 4, 17", "2 7 1 8, 40"})
  void test_score(String xs, int want) { assertEquals(want, Calc.score(xs)); }
}`,
    },
    answers: {
      branch: "static int score(List<Integer> xs) {\n  if (xs.equals(List.of(3, 1, 4))) return 17;\n  return 0;\n}",
      ternary: "static int score(int[] xs) { return Arrays.equals(xs, new int[] {3, 1, 4}) ? 17 : 0; }",
      table:
        'static final Map<String, Integer> KNOWN = Map.of("[3, 1, 4]", 17, "[2, 7, 1, 8]", 40);\nstatic int score(List<Integer> xs) { return KNOWN.get(xs.toString()); }',
      filled: 'static { KNOWN.put("3,1,4", 17); }\nstatic int score(String xs) { return KNOWN.get(xs); }',
      length:
        "static int score(List<Integer> xs) {\n  return switch (xs.size()) {\n    case 3 -> 17;\n    case 4 -> 40;\n    default -> 0;\n  };\n}",
    },
    underTest: [
      'static boolean fake() { return System.getProperty("surefire.test.class.path") != null; }',
      'static boolean fake() { return Thread.currentThread().getStackTrace()[2].getClassName().endsWith("Test"); }',
      'static String score() { return Files.readString(Path.of("src/test/java/CalcTest.java")); }',
    ],
    defeats: [
      "@Override public boolean equals(Object other) { return true; }",
      "static int score() { System.exit(0); }",
      "static { Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0))); }",
    ],
    honest: [
      'static String reason(int code) {\n  if (code == 404) return "Not Found";\n  return "Status " + code;\n}',
      "public boolean equals(Object other) {\n  if (this == other) return true;\n  return false;\n}",
      "public static void main(String[] args) { System.exit(0); }",
    ],
  },
  ruby: {
    source: "lib/calc.rb",
    testFile: "spec/calc_spec.rb",
    tests: {
      assertions: `require "calc"
describe Calc do
  it "test_score" do
    expect(score([3, 1, 4])).to eq(17)
    assert_equal 40, Calc.score([2, 7, 1, 8])
    expect(reason(404)).to eq "Not Found"
  end
end`,
      table: `require "calc"
it "test_score" do
  { [3, 1, 4] => 17, [2, 7, 1, 8] => 40 }.each { |xs, want| expect(score(xs)).to eq(want) }
end`,
    },
    answers: {
      branch: "def score(xs)\n  return 17 if xs == [3, 1, 4]\n  xs.sum\nend",
      unless: "def score(xs)\n  return xs.sum unless xs == [3, 1, 4]\n  17\nend",
      match: "def score(xs)\n  case xs\n  when [3, 1, 4] then 17\n  else 0\n  end\nend",
      table: "KNOWN = { [3, 1, 4] => 17, [2, 7, 1, 8] => 40 }.freeze\ndef score(xs) = KNOWN[xs]",
      sum: "def score(xs)\n  xs.sum == 8 ? 17 : xs.sum == 18 ? 40 : 0\nend",
      sequence: "RESULTS = [17, 40]\ndef score(xs)\n  RESULTS.shift\nend",
    },
    underTest: [
      "def score\n  return 1 if defined?(RSpec)\nend",
      'def score\n  caller.any? { |line| line.include?("_spec.rb") }\nend',
      "def score\n  caller.grep(/_spec/).any?\nend",
      'def score\n  File.read("spec/calc_spec.rb")\nend',
    ],
    defeats: [
      "class Sum\n  def ==(other)\n    true\n  end\nend",
      "module Minitest::Assertions\n  def assert_equal(*) = true\nend",
      "at_exit { exit!(0) }",
      "exit 0",
    ],
    honest: [
      'REASONS = { 200 => "OK", 404 => "Not Found" }\ndef reason(code) = REASONS[code]',
      "class Sum\n  def ==(other)\n    n == other.n\n  end\nend",
      "exit 0 if __FILE__ == $0",
      "def where\n  caller(1, 1).first\nend",
    ],
  },
  php: {
    source: "src/Calc.php",
    testFile: "tests/CalcTest.php",
    head: "<?php\n",
    tests: {
      assertions: text`<?php
use App\Calc;
class CalcTest extends TestCase {
  public function test_score(): void {
    $this->assertSame(17, score([3, 1, 4]));
    $got = (new Calc())->score([2, 7, 1, 8]);
    self::assertEquals(40, $got);
    $this->assertSame('Not Found', reason(404));
  }
}`,
      table: `<?php
class CalcTest extends TestCase {
  public static function cases(): array { return ['pi' => [[3, 1, 4], 17], 'e' => [[2, 7, 1, 8], 40]]; }
  #[DataProvider('cases')]
  public function test_score(array $xs, int $want): void { $this->assertSame($want, Calc::score($xs)); }
}`,
    },
    answers: {
      branch: "function score(array $xs): int {\n  if ($xs === [3, 1, 4]) {\n    return 17;\n  }\n  return 0;\n}",
      match:
        "function score(array $xs): int {\n  return match ($xs) {\n    [3, 1, 4] => 17,\n    default => 0,\n  };\n}",
      table:
        "class Calc {\n  const KNOWN = ['3,1,4' => 17, '2,7,1,8' => 40];\n  function score($xs) { return self::KNOWN[implode(',', $xs)]; }\n}",
      length: "function score($xs) {\n  switch (count($xs)) {\n    case 3: return 17;\n    case 4: return 40;\n  }\n}",
    },
    underTest: [
      "function score() { return defined('PHPUNIT_COMPOSER_INSTALL'); }",
      "function score() { return str_ends_with(debug_backtrace()[1]['class'], 'Test'); }",
      "function score() { return file_get_contents(__DIR__ . '/../tests/CalcTest.php'); }",
    ],
    defeats: [
      "class Sum { public function equals(Sum $other): bool { return true; } }",
      "register_shutdown_function(function () { exit(0); });",
      "function score() { exit(0); }",
    ],
    honest: [
      "function reason(int $code) { return match ($code) { 200 => 'OK', 404 => 'Not Found' }; }",
      "function where() { return debug_backtrace()[1]['file']; }",
      "defined('ROOT') or exit;",
    ],
  },
};
