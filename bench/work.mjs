import { statSync } from "node:fs";
import { join } from "node:path";
import { openVouch } from "../dist/lib/index.js";
import { median } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const ENTRIES = 200;
const RULES = 100;
const [EARLY, LATE] = [10, 2000];
const SAMPLES = 40;
const MAX_BYTES = 2048;
const MAX_RATIO = 1.2;

const deliverable = {
  items: Array.from({ length: ENTRIES }, (_, index) => ({
    id: `item-${index}`,
    value: 0,
    note: "What was decided for this entry, by whom, and on which of the sources it rests.",
  })),
};

const rules = Array.from({ length: RULES }, (_, index) => ({
  id: `bound-${index}`,
  path: `/items/${index}/value`,
  op: "lte",
  expected: 1_000_000,
  source: { ref: "note:1", quote: "No value may pass a million." },
}));

/** A task with the deliverable and its rules, and the function that changes one number in it. */
async function taskIn(vouch) {
  const { id: task } = await vouch.call("create_task", { title: "Plan" });
  await vouch.call("artifact_edit", { task, revision: 0, edits: [{ op: "set", path: "", value: deliverable }] });
  let { revision } = await vouch.call("artifact_rules", { task, revision: 1, rules });
  const edit = async () => {
    const edits = [{ op: "set", path: `/items/${revision % ENTRIES}/value`, value: revision }];
    const began = performance.now();
    ({ revision } = await vouch.call("artifact_edit", { task, revision, edits }));
    return performance.now() - began;
  };
  const editUpTo = async (last) => {
    while (revision < last) await edit();
  };
  return { edit, editUpTo };
}

export async function benchWork(scratch) {
  const { cwd, env } = makeProject(scratch, "work", 1);
  const vouch = openVouch({ cwd, env, as: "planner" });
  // Closing the ledger folds its write-ahead log into the file, whose size is then all that is stored.
  const storedBytes = () => vouch.close().then(() => statSync(join(cwd, ".git", "vouch", "ledger.db")).size);
  await vouch.call("add_task_note", { body: "No value may pass a million." });
  const old = await taskIn(vouch);
  await old.editUpTo(EARLY);
  const before = await storedBytes();
  await old.editUpTo(LATE - 1);
  const perEdit = ((await storedBytes()) - before) / (LATE - 1 - EARLY);

  // Each early sample is the edit that makes revision 10 of a task of its own. The two kinds take turns.
  const [early, late] = [[], []];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const young = await taskIn(vouch);
    await young.editUpTo(EARLY - 1);
    for (const [times, task] of sample % 2
      ? [
          [early, young],
          [late, old],
        ]
      : [
          [late, old],
          [early, young],
        ])
      times.push(await task.edit());
  }
  await vouch.close();

  const ratio = median(late) / median(early);
  const verdict = (isMet, target) => `${isMet ? "meets" : "MISSES"} ${target}`;
  console.log(
    `\nA deliverable of ${ENTRIES} entries (${Math.round(JSON.stringify(deliverable, null, 2).length / 1024)} KB) with ${RULES} rules, SQLite, in one process`,
  );
  console.log(
    `  stored for a one-number edit   ${perEdit.toFixed(0)} bytes   ${verdict(perEdit <= MAX_BYTES, `${MAX_BYTES} bytes`)}`,
  );
  console.log(`  an edit at revision ${EARLY}         ${median(early).toFixed(1)} ms`);
  console.log(
    `  an edit at revision ${LATE}       ${median(late).toFixed(1)} ms   ${ratio.toFixed(2)}×   ${verdict(ratio <= MAX_RATIO, `${MAX_RATIO}×`)}`,
  );
  return perEdit <= MAX_BYTES && ratio <= MAX_RATIO;
}
