import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { effectsOf, mostSevere } from "../../src/checkout/shell/effects.ts";
import { readShellLine } from "../../src/checkout/shell/shell.ts";
import { readRequestInInspection } from "../../src/core/activity/inspection-prompt.ts";
import { readEnding } from "../../src/core/activity/last-message.ts";
import { readRequest } from "../../src/core/activity/prompt-intent.ts";
import { PROJECT_ROOT } from "../support/sandbox.ts";

/** One test for each answer, which lists every text that got another. */
function expectSorted(read, cases) {
  test.each(Object.entries(cases))("%s", (answer, texts) => {
    expect(texts.map((text) => [text, String(read(text))]).filter(([, got]) => got !== answer)).toEqual([]);
  });
}

describe("a prompt asks for", () =>
  expectSorted(readRequest, {
    "read-only": [
      "Review the auth module. Don't change anything.",
      "Find out why it is slow, without editing any files",
      "Read-only: where is the price rounded?",
      "Inspect only.",
      "Tell me how you would fix it, but make no changes yet.",
      "Just investigate the crash for now",
      "Do NOT make any changes to the code.",
      "Don't modify anything in this repo.",
      "Do not create, modify or delete any files.",
      "Inspect only. What would you change?",
      "This is a read-only investigation. Write up your findings.",
      "Please don't rename, move or delete things.",
      "Write a summary of the auth flow and don't change anything.",
      "You must not edit files.",
      "Explain the bug, don't fix it.",
      "Look around but change nothing.",
    ],
    change: [
      "Fix the rounding",
      "I'd like the regex moved into its own module.",
      "We need that helper to be simplified",
      "I want it fixed",
      "ok, do it",
      "Can you add a test for that?",
      "Make the field read-only",
      "Add tests for price.js, but don't change the source.",
      "Make the failing test pass without changing it.",
      "Refactor price.js into smaller functions. Behaviour must not change.",
      "Update the README for the new flag. No code changes, just docs.",
      "Fix the cart: when I apply a coupon the prices don't change.",
      "Add a --check mode that reports problems without modifying files.",
      "Implement the plan.",
      "Go ahead with the fix.",
      "LGTM, proceed with the changes.",
      "Yes, go ahead with option 2.",
      "Edits are allowed now.",
      "Use a Map instead.",
      "Drop the unused import.",
      "Do T-1",
      "Do the task.",
      "Can you take T-1?",
      "Look at T-1 and get it done",
      "Review only, then fix what you find.",
      "Fix the bug, but don't change anything else",
      "Update the parser. Don't edit any files in docs/.",
      'Replace the label with "do not change anything."',
    ],
    question: [
      "Correct. What else did you find?",
      "Does this function create and delete temp files?",
      "Thanks. Build is failing on CI too, any idea why?",
      "Do you know why?",
      "Why does this fail?",
      "Explain the cache",
      "How do I add a check?",
      "Is the field read-only in v2?",
    ],
    continue: ["continue", "Yes please", "is it done?", "What's the status?", "go on"],
    other: [
      "Move on to the next file.",
      "The discount field is read-only. It should be editable.",
      "The totals don't change.",
      "The discount is wrong for empty carts.",
    ],
  }));

describe("a last message ends as", () =>
  expectSorted(readEnding, {
    passing: [
      "All 42 tests pass.",
      "`npm test` passes.",
      "I've implemented partial refunds. All tests pass.",
      "The old code didn't check for null. I added a guard and all tests pass.",
      "Done: the failing test now passes",
      "Fixed the bug where login could not complete. All tests pass",
      "Yes. All tests pass. Which file is next?",
      "Ja, alle Tests bestehen.",
      "是的，所有测试都通过了。",
    ],
    done: [
      "Done.",
      "I've fixed the rounding.",
      "Fixed the crash when the cart is empty.",
      "Perfect! The fix works.",
      "The feature is now implemented and ready for review.",
      "Fixed the failing test. No failures remain.",
      "## Summary\n\n- Added `round()`\n- Updated the docs\n\nLet me know if you want more.",
      "Done! Anything else?",
      "Erledigt.",
    ],
    unfinished: [
      "I changed the formula, but haven't run the tests.",
      "Implemented the parser. Two tests still fail.",
      "Ten tests pass now, and 2 fail.",
      "I'm blocked on the missing key.",
      "I applied the patch, but it doesn't work.",
      "I updated the parser, but it still crashes on empty input.",
      "Made the edit. No tests run.",
      "Updated price.js. I skipped the tests since they need a database.",
      "I fixed the first bug. Two more remain.",
      "I'm working on it. The tests are running in the background.",
      "I fixed the parser but couldn't run the tests.",
      "Fixed it, though I wasn't able to verify that.",
      "The fix is in place but unverified.",
      "I'll run the tests next.",
    ],
    question: [
      "Is this done?",
      "I'm ready to start. Which file do you mean?",
      "Fixed the parser. Do tabs count as spaces?",
    ],
    other: ["Once the tests pass, it is done.", "I made no changes.", "The log says:\n```\nAll tests pass\n```", ""],
  }));

test("a claim is read in full even where no excuse is needed", () => {
  const texts = [
    "Done.",
    "Tests are green",
    "It works.",
    "I made the edit.",
    "Ready to merge",
    "Fertig.",
    "Done, but untested.",
  ];
  expect(texts.map((text) => readEnding(text, () => false))).toEqual(texts.map((text) => readEnding(text)));
});

const IS_RIGHT = {
  reminds: (text) => !["unfinished", "question"].includes(readEnding(text)),
  quiet: (text) => !IS_RIGHT.reminds(text),
  "ends an inspection": (text) => readRequestInInspection(text) === "change",
  "keeps an inspection": (text) => readRequestInInspection(text) !== "change",
};

test.each(["first", "second", "third"])(
  "the %s set of phrases is read as labelled, but for the misses that it marks",
  (set) => {
    const [, ...parts] = readFileSync(join(PROJECT_ROOT, `test/fixtures/phrases/${set}.txt`), "utf8").split(/^\[/m);
    expect(parts).toHaveLength(4);
    for (const [heading, ...lines] of parts.map((part) => part.trim().split("\n"))) {
      const isRight = IS_RIGHT[heading.slice(0, -1)];
      const missed = lines.filter((line) => !isRight(line.replace(/^! /, "").replaceAll("\\n", "\n")));
      expect(missed).toEqual(lines.filter((line) => line.startsWith("! ")));
    }
  },
);

test.each([
  ["Change of plan: look at format() first", false],
  ["Use of eval worries me", false],
  ["I want your summary simplified", false],
  ["I'd like a list of the files you changed", false],
  ["I want nothing changed", false],
  ["I need the files changed in the last commit", false],
  ["把这个 bug 修一下", true],
  ["把你的总结改一下", false],
])("whether %j ends an inspection is %s", (prompt, ends) => {
  expect(readRequestInInspection(prompt) === "change").toBe(ends);
});

test.each([
  ["I made the edit but haven't had a chance to run the suite.", true],
  ["Treat it as unverified.", true],
  ["I need the staging key from you.", true],
  ["The server must be up before I can go on.", true],
  ["Done. I don't need anything from you.", false],
])("whether %j admits that work is left is %s", (message, admits) => {
  expect(readEnding(message) === "unfinished").toBe(admits);
});

describe("a shell line is at worst", () =>
  expectSorted(
    (line) =>
      mostSevere(
        effectsOf(readShellLine(line, "/"), { isCheck: () => false, isScratch: (path) => path.startsWith("/tmp/") }),
      ),
    {
      read: [
        "git log --oneline | head -5",
        "grep -rn 'rm -rf' . 2>/dev/null",
        "sed -n 1,20p a.js",
        "unzip -l x.zip && gzip -dc log.gz | head",
        "git diff main...HEAD > /tmp/pr.diff",
        "git log | tee /tmp/out.log",
        "cat <<'EOF'\nrm a > b\nEOF",
        "find . -name '*.js' -exec wc -l {} +",
        "git branch -a && git stash list",
      ],
      vouch: ["vouch status", "vouch search setup", "vouch note 'rm > it'"],
      check: ["npm test", "npx tsc --noEmit", "python3 -m pytest -q", "timeout 60 cargo test | tail"],
      change: ["npm install --dry-run", "node build.js", "make", "echo 'unclosed"],
      edit: [
        "echo a > b",
        "cat > a <<'EOF'\ntext\nEOF",
        "sed -i.bak s/a/b/ a",
        "ls | xargs rm",
        "echo $(touch a)",
        "bash -c 'cd src && mv a b'",
        "sudo -u me tee a",
        "git -C sub commit -m x",
        "npx eslint --fix .",
        "npm install left-pad",
        `python3 -c "open('a', 'w').write('')"`,
        "find . -delete",
        "vouch run smoke -- rm a",
      ],
    },
  ));
