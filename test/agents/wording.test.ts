import { describe, expect, test } from "vitest";
import { effectsOf, gravest } from "../../src/checkout/harness/effects.ts";
import { readShellLine } from "../../src/checkout/harness/shell.ts";
import { claimsCompletion } from "../../src/core/completion.ts";
import { readRequest } from "../../src/core/request.ts";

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
    ],
    change: [
      "Fix the rounding",
      "ok, do it",
      "Can you add a test for that?",
      "Make the field read-only",
      "Fix the bug, but don't change anything else",
      "Update the parser. Don't edit any files in docs/.",
      'Replace the label with "do not change anything."',
    ],
    question: ["Why does this fail?", "Explain the cache", "How do I add a check?", "Is the field read-only in v2?"],
    continue: ["continue", "Yes please", "is it done?", "What's the status?", "go on"],
    other: ["The discount is wrong for empty carts."],
  }));

describe("a last message claims completion", () =>
  expectSorted(claimsCompletion, {
    true: [
      "Done.",
      "I've fixed the rounding.",
      "All 42 tests pass.",
      "The feature is now implemented and ready for review.",
      "Fixed the failing test. No failures remain.",
      "## Summary\n\n- Added `round()`\n- Updated the docs\n\nLet me know if you want more.",
    ],
    false: [
      "I changed the formula, but haven't run the tests.",
      "Implemented the parser. Two tests still fail.",
      "I'm blocked on the missing key.",
      "Once the tests pass, it is done.",
      "Is this done?",
      "The fix is in place but unverified.",
      "I'll run the tests next.",
      "The log says:\n```\nAll tests pass\n```",
      "",
    ],
  }));

describe("a shell line is at worst", () =>
  expectSorted((line) => gravest(effectsOf(readShellLine(line, "/"), () => false)), {
    read: [
      "git log --oneline | head -5",
      "grep -rn 'rm -rf' . 2>/dev/null",
      "sed -n 1,20p a.js",
      "cat <<'EOF'\nrm a > b\nEOF",
      "find . -name '*.js' -exec wc -l {} +",
      "git branch -a && git stash list",
    ],
    vouch: ["vouch status", "vouch note 'rm > it'"],
    check: ["npm test", "npx tsc --noEmit", "python3 -m pytest -q", "timeout 60 cargo test | tail"],
    change: ["node build.js", "make", "echo 'unclosed"],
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
  }));
