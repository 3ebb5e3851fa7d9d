import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { skipLongPauses } from "../support/timers.ts";
import { DOCS, ONE, PASS, reviewing } from "./project.ts";

/** A sweep of one pair by a harness that fails with `complaint` so many times. */
async function sweptAfter(failures, complaint) {
  const { box, sweep } = await reviewing([], {
    ...DOCS,
    "vouch.toml": '[profiles.own]\nharness = "claude"\nretries = 2\n',
  });
  const home = box.at(box.home);
  home.write("answer.json", JSON.stringify({ is_error: false, result: PASS }));
  home.write(
    "bin/claude",
    `#!/bin/sh
cat >/dev/null
echo >> "$HOME/launches"
[ $(wc -l < "$HOME/launches") -gt ${failures} ] && exec cat "$HOME/answer.json"
echo ${complaint} >&2
exit 1
`,
  );
  chmodSync(home.path("bin/claude"), 0o755);
  const pauses = skipLongPauses();
  const report = await sweep(ONE);
  return { box, report, pauses };
}

test("a harness that fails is started again after growing pauses, each launch with its own output", async () => {
  const { box, report, pauses } = await sweptAfter(2, "crashed");
  expect([report.complete, pauses]).toEqual([true, [30_000, 120_000]]);
  expect([1, 2, 3].map((id) => box.read(`${report.run}/launches/${id}/stderr`))).toEqual([
    "crashed\n",
    "crashed\n",
    "",
  ]);
});

test.each([
  ["crashed", "launch-failed", 3],
  ["usage limit", "usage-limit", 1],
])("a harness that keeps saying %s stops the run with %s, at launch %i", async (complaint, code, calls) => {
  expect((await sweptAfter(9, complaint)).report).toMatchObject({ stopped: { code }, spend: { calls } });
});
