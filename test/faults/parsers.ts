// Every parser that is written here, with the most that the product lets through to it and samples to mutate.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseProject } from "../../src/checkout/project/project.ts";
import { recogniseCommand } from "../../src/checkout/project/recognise.ts";
import { effectsOf } from "../../src/checkout/shell/effects.ts";
import { readShellLine } from "../../src/checkout/shell/shell.ts";
import { OutputReader } from "../../src/checkout/test-reports/test-reports.ts";
import { parseCommandLine } from "../../src/cli/parser/parser.ts";
import { readRequestInInspection } from "../../src/core/activity/inspection-prompt.ts";
import { readEnding } from "../../src/core/activity/last-message.ts";
import { parseDuration, parseTime } from "../../src/core/input/duration.ts";
import { LIMITS } from "../../src/core/input/limits.ts";
import { parseJson } from "../../src/core/input/parse-json.ts";
import { parseRef, refsNamedIn } from "../../src/core/input/refs.ts";
import { calculate } from "../../src/core/work/calc.ts";
import { withSection } from "../../src/core/work/markdown-text.ts";
import { linksOf } from "../../src/doc-review/documents/note-links.ts";
import { parseMarkdown, partsOf } from "../../src/doc-review/documents/note-parts.ts";
import { closingIn, packetIn } from "../../src/doc-review/full-pass/decisions.ts";
import { problemIn, requestIn, reviewIn } from "../../src/doc-review/model-answers/model-answers.ts";
import { parsePlan } from "../../src/doc-review/revise-passes/pass-plan.ts";
import { loadRunners } from "../../src/ecosystems/index.ts";
import { eventOf } from "../../src/hooks/read-event.ts";
import { blocksIn } from "../../src/ledger/definitions/blocks.ts";
import { parseQuery } from "../../src/ledger/search/query.ts";
import { secretMask } from "../../src/system/environment/secrets.ts";
import { LineSplitter } from "../../src/system/process/line-splitter.ts";
import { isPointer, valueAt, withValue } from "../../src/util/json/pointer.ts";
import { wordsOf } from "../../src/util/text/words.ts";
import { definitionText } from "../support/definitions.ts";
import { DIALECTS } from "../support/payloads.ts";
import { FILE_READERS } from "./file-readers.ts";

const RUNNERS = await loadRunners();

function fixtures(folder) {
  const path = join(process.cwd(), "test/fixtures", folder);
  return Object.fromEntries(readdirSync(path).map((name) => [name, readFileSync(join(path, name), "utf8")]));
}

function readOutput(text) {
  const reader = new OutputReader(RUNNERS);
  const lines = new LineSplitter(secretMask({ API_TOKEN: "hunter22" }), (line) => reader.read(line));
  lines.write(Buffer.from(text));
  lines.end();
  reader.end();
}

const hookPayloads = ([harness, dialect]) => [
  `a payload of ${harness}`,
  {
    limit: LIMITS.inputFileBytes,
    samples: Object.values(JSON.parse(fixtures("hooks")[`${harness}.json`])).map((payload) => JSON.stringify(payload)),
    read(text) {
      const payload = parseJson(text, "It");
      if (typeof payload?.hook_event_name === "string") eventOf(dialect, payload.hook_event_name, payload, "/shop");
    },
  },
];

const NOTE = `---\ndescription: "Retries"\ntags: [a, b]\n---\n# Retries\n\nWe *retry* [a few](b.md#c "d") times, \`x\`.\n\n> - Keep it short.\n\n| a | b |\n|---|---|\n| <b>1</b> | ![2][r] |\n\n\`\`\`sh\nls\n\`\`\`\n\n[r]: <c d.md>\n`;

export const PARSERS = {
  "a query": {
    limit: LIMITS.queryLength,
    samples: ['deploy* -"fix the" a|b kind:decision,note from:me after:2d is:open label:"a b" T-7'],
    read: parseQuery,
  },
  "a reference": {
    limit: LIMITS.pathLength,
    samples: ["T-7", "note:42", "file:docs/../a b.md", "asset:a/b"],
    read: parseRef,
  },
  "a note's text": {
    limit: LIMITS.textLength,
    samples: ["See T-7, (note:42) and file:docs/a.md. Größe 日本語 a_b @me", definitionText({ scope: ["src/**"] })],
    read: (text) => [refsNamedIn(text), wordsOf(text), blocksIn(text)],
  },
  "a pointer": {
    limit: LIMITS.lineLength,
    samples: ["/a/0/b~1c/-", "/__proto__/a"],
    read: (text) => isPointer(text) && [valueAt({ a: [{}] }, text), withValue({ a: [{}] }, text, 1)],
  },
  JSON: {
    limit: LIMITS.inputFileBytes,
    samples: [
      '{"a": [1, {"b": "c"}]}',
      '{"a": [1.50e3, -0, "\\"\\u00e9", {"a": null, "a": 0.1234567890123456789}], "b": true}',
    ],
    read: (text) => parseJson(text, "It"),
  },
  "a calculation": { limit: LIMITS.lineLength, samples: ["(1.5 + -2e3) * 9 ^ 99 / (7 - 7.0)"], read: calculate },
  "a time": {
    limit: LIMITS.nameLength,
    samples: ["1.5h", "2026-03-01T14:05:00.123+01:00"],
    read: (text) => [parseDuration(text), parseTime(text)],
  },
  "test output": { limit: LIMITS.inputFileBytes, samples: Object.values(fixtures("reports")), read: readOutput },
  "a shell line": {
    limit: LIMITS.shellLineLength,
    samples: [
      `cd "a b" && FOO=$(ls *.js) npx vitest run -t 'x' 2>&1 | tail -5; sh -c "sed -i s/a/b/ \${f:-c}" <<E\n\`a\`\nE\n`,
      'for f in {a,b}; do if [[ -f $f ]]; then (timeout 5 python -c \'open("a","w")\' > /tmp/x) & fi; done # $((1+2))',
    ],
    read: (line) =>
      effectsOf(readShellLine(line, "/shop"), {
        isCheck: (argv) => Boolean(recogniseCommand(argv)),
        isScratch: () => false,
      }),
  },
  ...Object.fromEntries(Object.entries(DIALECTS).map(hookPayloads)),
  "a prompt or last message": {
    limit: LIMITS.inputFileBytes,
    samples: [
      "Please review `a.js`, but don't edit it. \"All tests pass.\"\n> Done.\n```\nfix\n```\nI've fixed it, and it works.",
    ],
    read: (text) => [readRequestInInspection(text), readEnding(text)],
  },
  "a review's result lines": {
    limit: LIMITS.answerLength,
    samples: [
      '# Gate: `own/one`\n## Summary\nSo.\n\n## Findings\n- **WARN:** Vague, flagging as x.\n  > "Keep it short."\n1. [info] A\n\n## Result: WARN',
      "```md\n## Problem: none\n## Read: `a.md`\n<revised>\n```",
    ],
    read: (text) => [problemIn(text), requestIn(text), reviewIn(text, { id: "own/one", kind: "gate" }, NOTE)],
  },
  "a packet or closing": {
    limit: LIMITS.answerLength,
    samples: [
      "---\ndisposition: keep\nstatus: ready\nupdate: determined\ndefects: []\n---\n## Warranted contribution\nA.\n## Disposition\nB.\n## Routed attention\nNone.",
    ],
    read: (text) => (text.length % 2 ? packetIn(text, () => true) : closingIn(text)),
  },
  "a Markdown note": {
    limit: LIMITS.inputFileBytes,
    samples: [NOTE],
    read: (text) => [partsOf(parseMarkdown(text)), linksOf({ path: "a.md", text })],
  },
  "a plan": {
    limit: LIMITS.inputFileBytes,
    samples: [
      "purpose: &a Tell\ndefend: [*a, 'b']\npasses:\n  - pass: plain-wording\n    scope: >\n      Why\nstop: null\n",
    ],
    read: (text) => parsePlan("plan.yaml", text),
  },
  "vouch.toml": {
    limit: LIMITS.inputFileBytes,
    samples: [
      `space = "a"\n[checks.tests]\nrun = "npm test -- 'a b' \\"c\\""\ninputs = ["src/**"]\nenv = { TZ = "UTC" }\ntimeout = "1m"\n`,
    ],
    read: parseProject,
  },
  "a file with sections": {
    limit: LIMITS.inputFileBytes,
    samples: ["A\r\n<!-- vouch:begin a -->\nB\n<!-- vouch:end a --> \n"],
    read: (text) => withSection(text, "a.md", "a", "C"),
  },
  "a command line": {
    limit: LIMITS.textLength,
    samples: ["work T-7 patch --as-of=2d -- -x", "review run gates a --criteria b c -j 2", "search -a --json -h"],
    read: (text) => parseCommandLine(text.split(" ")),
  },
  ...FILE_READERS,
};
