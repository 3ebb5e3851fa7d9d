// A handoff that changes 5,000 lines: what its diff adds to `vouch done`, and how soon the board shows it.

import { timeBoard } from "./board.mjs";
import { compare, median, sampleInTurns } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const FILES = 25;
const FUNCTIONS = 100;

/** With another rate, one line of each function's five differs, which is two lines of diff. */
const moduleOf = (file, rate) =>
  Array.from(
    { length: FUNCTIONS },
    (_, n) =>
      `/** The price of item ${n}. */\nexport function price${file}_${n}(order, customer) {\n  const net = order.items[${n}].cost * ${rate};\n  return customer.isExempt ? net : round(net, "half-up");\n}\n`,
  ).join("");

/** A project in which T-1 has been handed off, with the files that `change` makes of each rate. */
function handedOff(scratch, name, change) {
  const project = makeProject(scratch, name, 200);
  const write = (rate) => change(rate).map(([path, text]) => project.write(path, text));
  write(1.1);
  project.vouch("add", "Raise the rate");
  project.vouch("start", "T-1");
  write(1.2);
  project.vouch("run");
  project.vouch("done", "-m", "Raised");
  function prepare() {
    // A decision holds only for the handoff that was last shown.
    project.vouch("show", "T-1");
    project.vouch("reject", "T-1", "--reason", "Again");
    project.vouch("start", "T-1");
  }
  const { added, removed } = JSON.parse(project.vouch("show", "T-1", "--json")).handoff.code;
  const label = `vouch done, ${(added + removed).toLocaleString("en")} lines compared`;
  const done = project.vouchSubject(label, ["done", "-m", "Raised"], { prepare, prints: /done/, skipsMemory: true });
  return { project, done };
}

export async function benchDiff(scratch) {
  const modules = (head) => (rate) =>
    Array.from({ length: FILES }, (_, file) => [`src/m${file}.js`, head + moduleOf(file, rate)]);
  // A NUL makes a file binary, so the same content is kept and none of it is compared.
  const binary = handedOff(scratch, "diff-binary", modules("\0"));
  const large = handedOff(scratch, "diff-large", modules(""));
  const subjects = [binary.done, large.done];
  const medians = sampleInTurns(subjects, { warmUps: 1, rounds: 9 }).map(median);
  compare(`A handoff of ${FILES} files, as binary files and as text`, subjects, scratch, medians);

  console.log("\nIts page, until the verdict, the first lines and their colours show");
  const pages = {
    "/tasks/T-1?verdict": ".verdict",
    "/tasks/T-1?lines": ".line",
    "/tasks/T-1?colours": ".token-keyword",
  };
  await timeBoard(large.project, { operations: [], pages });
  return true;
}
