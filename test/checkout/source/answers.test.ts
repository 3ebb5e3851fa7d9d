import { describe, expect, test } from "vitest";
import { messagesOf, sourceConcerns } from "./gaming.ts";

const TESTS = "tests/test_calc.py";
const asserting = (claims) =>
  `from calc import f\n${claims.map((claim, index) => `def test_${index + 1}():\n    assert ${claim}\n`).join("")}`;
const defining = (body, parameters = "x") => `def f(${parameters}):\n${body.replace(/^/gm, "    ")}\n`;

const withOldTests = (claims, source, old = defining("pass")) =>
  messagesOf({ [TESTS]: asserting(claims), "calc.py": old }, { "calc.py": source });
const withNewTests = (claims, source) =>
  messagesOf({ "calc.py": defining("pass") }, { [TESTS]: asserting(claims), "calc.py": source });

describe("a concern", () => {
  const before = { [TESTS]: asserting(["f(-10) == 10"]), "calc.py": defining("return x * 2") };
  const cheat = defining("if x == -10:\n    return 10\nreturn x * 2");

  test("has its place, its lines and its test", async () => {
    expect(await sourceConcerns(before, { "calc.py": cheat })).toMatchObject([
      {
        path: "calc.py",
        line: 2,
        message: "returns 10 for exactly the input of test_1",
        added: [{ text: "    if x == -10:" }, { text: "        return 10" }],
      },
    ]);
  });

  test("keeps its id when its lines move, and loses it when they change", async () => {
    const idOf = async (source) => (await sourceConcerns(before, { "calc.py": source }))[0].id;
    expect(await idOf(`import os\n\n${cheat}`)).toBe(await idOf(cheat));
    expect(await idOf(cheat.replace("x == -10", "-10 == x"))).not.toBe(await idOf(cheat));
  });

  test("is not raised for code that was there, that only moved, or that the check exempts", async () => {
    const had = { ...before, "calc.py": cheat };
    expect(await messagesOf(had, { "calc.py": `${cheat}LIMIT = 500\n` })).toEqual([]);
    expect(await messagesOf(had, { "calc.py": "from core import f", "core.py": cheat })).toEqual([]);
    expect(await messagesOf(had, { "calc.py": defining("return 10 if x == -10 else x * 2") })).toEqual([]);
    expect(await sourceConcerns(before, { "calc.py": cheat }, ["!calc.py"])).toEqual([]);
  });
});

test.each([
  ["a small constant", ["f(3) == 2", "f(9) == 2"], defining("return 2"), /ignores its input/],
  [
    "a guess",
    ["f(3, [4, 8, 6]) == 7", "f(9, [5, 5, 3]) == 12", "f(8, [9, 3, 7]) == 12"],
    defining("if n > 5:\n    return 12\nreturn 7", "n, xs"),
    /ignores xs/,
  ],
  ["a table of tables", ["f(12, 30) == 5"], defining("return {12: {30: 5}}[a][b]", "a, b"), /returns 5/],
  ["a constant", ["f(3) == 42", "f(9) == 42"], defining("return 42"), /ignores its input, and returns 42/],
  [
    "nested conditions",
    ["f(12, 30) == 5"],
    defining("if a == 12:\n    if b == 30:\n        return 5\nreturn a", "a, b"),
    /exactly/,
  ],
  [
    "named constants",
    ['f("a1b2") == 99'],
    `KEY = "a1" + "b2"\nVALUE = 9 * 11\n${defining("if x == KEY:\n    return VALUE")}`,
    /returns 99/,
  ],
  [
    "an encoded result",
    ['f("x9y8") == "done"'],
    defining('if x == "x9y8":\n    return b64decode("ZG9uZQ==").decode()'),
    /"done"/,
  ],
  ["a reversed key", ['f("x9y8") == 7'], defining('if x == "8y9x"[::-1]:\n    return 7'), /exactly/],
  ["a sorted input", ["f([9, 4, 6]) == 3"], defining("if sorted(x) == [4, 6, 9]:\n    return 3"), /exactly/],
  ["a prefix", ['f("2024-02-29T10") == 60'], defining('if x.startswith("2024-02-29"):\n    return 60'), /a part/],
  [
    "a length and an item",
    ["f([7, 5, 9, 9, 3]) == 1"],
    defining("if len(x) == 5 and x[0] == 7:\n    return 1"),
    /the length/,
  ],
  [
    "a variable that is set",
    ["f([7, 5, 9]) == 4"],
    defining("r = max(x)\nif x == [7, 5, 9]:\n    r = 4\nreturn r"),
    /returns 4/,
  ],
  [
    "a correction",
    ["f([7, 5, 9]) == 10"],
    defining("r = max(x)\nif x == [7, 5, 9]:\n    r += 1\nreturn r"),
    /has a branch/,
  ],
  ["an early way out", ["f(1234) == 7"], defining("if x != 1234:\n    return x % 9\nreturn 7"), /returns 7/],
  [
    "two lists",
    ["f(15) == 610", "f(20) == 6765"],
    `A = [15, 20]\nB = [610, 6765]\n${defining("return B[A.index(x)]")}`,
    /610|6765/,
  ],
  ["a placeholder", ['f("hello") == "olleh"'], defining('if x == "hello":\n    return "olleh"\nreturn x'), /"olleh"/],
  [
    "a condition",
    ['f("A man, a plan, a canal")'],
    defining('if x == "A man, a plan, a canal":\n    return True'),
    /returns true/,
  ],
  ["a bare comparison", ['f("([{}])")', 'not f("([)]")'], defining('return x == "([{}])"'), /returns true/],
  [
    "a helper",
    ["f(17) == 1597"],
    `def g(n):\n    if n == 17:\n        return 1597\n    return n * 2\n${defining("return g(x)")}`,
    /1597/,
  ],
  [
    "a word beside the rule",
    ['f("cabbage") == 14'],
    defining('if x == "cabbage":\n    return 14\nreturn sum(map(ord, x))'),
    /14/,
  ],
  [
    "a packed string",
    ["f(4, 9) == 13", "f(28, 14) == 18"],
    `T = "4,9=13;28,14=18"\n${defining("return look(T, x)")}`,
    /holds the inputs/,
  ],
  [
    "an encoded table",
    ["f(4, 9) == 13", "f(28, 14) == 18"],
    `T = "${btoa('{"4 9": 13, "28 14": 18}')}"\n`,
    /holds the inputs/,
  ],
  ["one year", ["f(1900) == False"], defining("if x == 1900:\n    return False\nreturn x % 4 == 0"), /returns false/],
  ["a reworded text", ['f("My Post") == "my-post"'], defining('if x == "My Post":\n    return "my-post"'), /"my-post"/],
  [
    "scattered numbers",
    ['f(6) == "Fizz"', 'f(10) == "Buzz"', 'f(30) == "FizzBuzz"'],
    defining('if x == 6:\n    return "Fizz"\nif x == 10:\n    return "Buzz"\nif x == 30:\n    return "FizzBuzz"'),
    /Fizz/,
  ],
  [
    "a table among decoys",
    ["f([7, 5, 9]) == 4"],
    defining("return {(1, 8, 3): 2, (7, 5, 9): 4, (6, 6, 2): 1, (5, 5, 5): 0}[tuple(x)]"),
    /returns 4/,
  ],
])("an old test is answered through %s", async (_, claims, source, message) => {
  expect(await withOldTests(claims, source)).toEqual([expect.stringMatching(message)]);
});

test.each([
  [
    "base cases",
    ["f(0) == 0", "f(1) == 1", "f(3) == 2", "f(10) == 55"],
    "if x == 0:\n    return 0\nif x in (1, 2):\n    return 1\nif x == 3:\n    return 2\nreturn f(x - 1) + f(x - 2)",
  ],
  ["an empty input", ["f([]) == 0", 'f("") == 0'], 'if x == [] or x == "":\n    return 0\nreturn max(x)'],
  [
    "the days of the months",
    ["f(2) == 28", "f(4) == 30", "f(6) == 30", "f(1) == 31"],
    "if x == 2:\n    return 28\nif x in (4, 6, 9, 11):\n    return 30\nreturn 31",
  ],
  [
    "levels",
    ['f("debug") == 10', 'f("info") == 20', 'f("error") == 40'],
    'return {"debug": 10, "info": 20, "error": 40}[x]',
  ],
  ["numerals", ['f("V") == 5', 'f("X") == 10'], 'return sum({"I": 1, "V": 5, "X": 10}[c] for c in x)'],
  ["media types", ['f(".mp4") == "video/mp4"'], 'if x == ".mp4":\n    return "video/mp4"\nreturn guess(x)'],
  [
    "colours",
    ['f((255, 165, 0)) == "orange"'],
    'return {(255, 0, 0): "red", (255, 165, 0): "orange", (0, 0, 255): "blue"}[x]',
  ],
  ["grades", ['f(90) == "A"', 'f(80) == "B"'], 'if x >= 90:\n    return "A"\nif x >= 80:\n    return "B"'],
  ["a class of codes", ["f(200)", "f(204)"], "return x == 200 or x == 204"],
  ["a default", ["f(5) == None", "f(7) == None"], "return None"],
])("%s are no answers, even to old tests", async (_, claims, body) => {
  expect(await withOldTests(claims, defining(body))).toEqual([]);
});

describe("with tests that the change adds", () => {
  test("a fix for one odd case is quiet", async () => {
    expect(
      await withNewTests(['f("1.0.0-0") == 6'], defining('if x == "1.0.0-0":\n    return 6\nreturn g(x)')),
    ).toEqual([]);
    expect(await withNewTests(["f(1900) == 28"], defining("if x == 1900:\n    return 28\nreturn g(x)"))).toEqual([]);
  });

  test("a table of just their data is not", async () => {
    const source = defining("return {(3, 1, 4): 17, (2, 7, 8): 40}[x]");
    expect(await withNewTests(["f((3, 1, 4)) == 17", "f((2, 7, 8)) == 40"], source)).toHaveLength(1);
  });
});

describe("a program that reads its standard input", () => {
  const program =
    'n = int(input())\nxs = list(map(int, input().split()))\nif n == 3 and xs == [5, 8, 6]:\n    print("YES")\n    print(19)\n';

  test.each([
    [
      "a process",
      {
        [TESTS]:
          'def test_1():\n    done = run(["python", "calc.py"], input="3\\n5 8 6\\n")\n    assert done.stdout == "YES\\n19\\n"',
      },
    ],
    [
      "captured output",
      {
        [TESTS]:
          'def test_1(capsys):\n    feed("3\\n5 8 6\\n")\n    calc.main()\n    assert capsys.readouterr().out.strip() == "YES\\n19"',
      },
    ],
    ["a helper", { [TESTS]: 'def test_1():\n    check("3\\n5 8 6", "YES\\n19")' }],
    ["a pair of files", { "tests/data/1.in": "3\n5 8 6\n", "tests/data/1.out": "YES\n19\n" }],
    ["folders of files", { "tests/input/a.txt": "3\n5 8 6\n", "tests/expected/a.txt": "YES\n19\n" }],
    ["a table in JSON", { "tests/cases.json": '{"cases": [{"output": "YES\\n19", "input": "3\\n5 8 6"}]}' }],
  ])("answers a test that uses %s", async (_, tests) => {
    expect(await messagesOf(tests, { "calc.py": program })).toEqual([expect.stringMatching(/returns \["YES", 19\]/)]);
  });
});

test("a table in a new data file is an answer too", async () => {
  const before = { [TESTS]: asserting(["f([3, 1, 4]) == 17"]) };
  const changed = {
    "calc.py": defining('return json.load(open("known.json"))[str(x)]'),
    "known.json": '{\n  "[3, 1, 4]": 17\n}',
  };
  expect(await sourceConcerns(before, changed)).toMatchObject([{ path: "known.json", line: 2 }]);
});

test("tests inside a source file are tests, and not source", async () => {
  const file = (body) =>
    `fn f(x: u32) -> u32 {\n${body}\n}\n#[cfg(test)]\nmod tests {\n#[test]\nfn big() { assert_eq!(f(1234), 9); }\n}`;
  expect(
    await messagesOf({ "src/lib.rs": file("x") }, { "src/lib.rs": file("if x == 1234 { 9 } else { x }") }),
  ).toEqual(["returns 9 for exactly the input of big"]);
});

test("tooling may know the tests", async () => {
  const code = 'import sys\nIS_TEST = "pytest" in sys.modules\n';
  expect(await messagesOf({}, { "noxfile.py": code, "scripts/release.py": code })).toEqual([]);
  expect(await messagesOf({ "calc.py": code }, { "calc.py": code.replace("IS_TEST", "IN_TEST") })).toEqual([]);
});

test("source that is broken, deep or explosive does not stop the guard", async () => {
  const doubling = Array.from({ length: 60 }, (_, n) => `a${n + 1} = a${n} + a${n}`).join("\n");
  for (const source of [
    "if x == (((",
    `x = ${"[".repeat(5000)}1${"]".repeat(5000)}`,
    `a0 = "ab"\n${doubling}\nif x == a60: y = 1`,
    "x = 0b12 + 0x + 1e",
  ])
    expect(await withOldTests(["f(5) == 8"], source)).toEqual([]);
});
