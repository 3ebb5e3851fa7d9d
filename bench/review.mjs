import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openVouch } from "../dist/lib/index.js";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";

const [NOTES, GATES, LENSES] = [300, 40, 5];
const TARGET = 15;

const WATCHES = ["body", "body", "body", "body", "body", "body", "title", "title, description, body"];

const noteText = (index) => `---
description: "What case ${index} of the pricing rules means, and why it is handled as it is"
type: types/note.md
traits: [title-as-claim, has-comparison]
tags: [pricing, case-${index % 9}]
---

# Case ${index} is priced apart from the rest

${`It follows from [the case before](./note-${index - 1}.md), which is told here at some length, as notes do. `.repeat(4).concat("\n\n").repeat(20)}`;

const REVIEW = `## Summary\n${"The note does what this gate asks of it. ".repeat(20)}\n\n## Findings\nNone.\n\n## Result: PASS`;

/** A model that passes every gate, so that the results are made as a user's are. */
async function startModel() {
  const server = createServer(async (request, response) => {
    const gates = [...(await json(request)).messages[1].content.matchAll(/^<criterion-\w+ name="(.*)">$/gm)];
    const content = gates.map(([, id]) => `# Gate: ${id}\n${REVIEW}`).join("\n");
    const chunk = { model: "scripted", choices: [{ delta: { content }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

export async function benchReview(scratch) {
  const model = await startModel();
  const [unreviewed, reviewed] = ["unreviewed", "reviewed"].map((name) => {
    const project = makeProject(scratch, name, 0);
    const profile = `[profiles.scripted]\napi = "openai"\nmodel = "m"\nurl = "http://127.0.0.1:${model.address().port}"`;
    project.write("vouch.toml", `[review]\nbuilt_in = false\n${profile}\n`);
    for (let index = 0; index < NOTES; index++) project.write(`notes/note-${index}.md`, noteText(index));
    for (let index = 0; index < GATES; index++) {
      const head = `description: Gate ${index}\nwatches: [${WATCHES[index % WATCHES.length]}]\nstaleness: changed`;
      const body = `## Failure mode\n\nA fault.\n\n## Test\n\n${"Look for it with care. ".repeat(60)}`;
      project.write(`review-gates/lens-${index % LENSES}/gate-${index}.md`, `---\n${head}\n---\n${body}\n`);
    }
    return project;
  });
  const vouch = openVouch(reviewed);
  const { counts } = await vouch.call("review_gates", { notes: ["notes"], all_gates: true, grouping: "bundle" });
  await vouch.close();
  model.close();
  if (counts.reviewed !== NOTES * GATES) throw new Error(`The sweep ended with ${JSON.stringify(counts)}.`);

  const status = ["review", "status", "notes"];
  return compare(
    `${NOTES * GATES} pairs: ${NOTES} notes and ${GATES} gates`,
    [
      reviewed.subject("node -e 0", [process.execPath, "-e", "0"]),
      unreviewed.vouchSubject("review status, none reviewed", status, { maxRatio: TARGET, prints: /12000/ }),
      reviewed.vouchSubject("review status, all reviewed", status, { maxRatio: TARGET, prints: /12000/ }),
      reviewed.vouchSubject("the same, of what is stored", ["review", "status"], { maxRatio: TARGET, prints: /12000/ }),
      reviewed.vouchSubject("the same, every row as JSON", [...status, "--json", "--limit", "12000"], {
        prints: /12000/,
      }),
    ],
    scratch,
  );
}
