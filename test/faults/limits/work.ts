import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { projectProfiles } from "../../../src/checkout/project/project-profiles.ts";
import { launchHarness } from "../../../src/models/launch-harness.ts";
import { ask } from "../../../src/models/models.ts";
import { editing, NOTE, planOf, proposing } from "../../doc-review/editing.ts";
import { answering, DOCS, gate, ONE, reviewing } from "../../doc-review/project.ts";
import { found, judgedTeam, SIZE, sized } from "../../support/judging.ts";
import { scriptedApi } from "../../support/model.ts";
import { expectRefusal, sandbox } from "../../support/sandbox.ts";
import { team } from "../../support/team.ts";
import { skipLongPauses } from "../../support/timers.ts";
import { append, set, workOf } from "../../support/work.ts";
import { inTurn, many, onInput, onOutput, refusedWhole, slow, text, withTask } from "./trial.ts";

async function withWork() {
  const shop = await withTask();
  const work = workOf(shop.dev);
  await work.edit(set("", { list: [] }));
  await shop.dev.note(text(100_000));
  return { ...shop, work };
}

const onWork = (attempts, options) => onInput(attempts, { open: withWork, ...options });

const fields = (size, value = 1) => Object.fromEntries(many(size, (index) => [`f${index}`, value]));

const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));

const rules = (size, prefix = "r") =>
  many(size, (index) => ({ id: `${prefix}${index}`, path: "/list", op: "eq", expected: [] }));

const calc = async ({ dev }, expression) => (await dev.call("calc", { expression })).result;

const prosePacket = ({ work }, content) => work.call("prose_review", { review: { target: { name: "a.md", content } } });

export const WORK = [
  [
    "JSON",
    "64 levels",
    "jsonDepth",
    onInput(async ({ dev }, size) => {
      await workOf(dev).edit(set("", nested(size)));
      return JSON.stringify(await workOf(dev).value()).length / 2;
    }),
  ],
  [
    "Keys and numbers in JSON",
    "No key twice; no `__proto__`, `constructor` or `prototype`; no number that would be rounded or overflow",
    null,
    async () => {
      const { box, dev } = await withTask();
      const patch = (json) => box.run("work", "T-1", "patch", "0", json);
      expectRefusal(await patch('{"a":1,"a":2}'), /the key "a" twice/);
      for (const key of ["__proto__", "constructor", "prototype"])
        expectRefusal(await patch(`{"${key}":1}`), `the key "${key}"`);
      expectRefusal(await patch('{"a":9007199254740993}'), /would be rounded/);
      expectRefusal(await patch('{"a":1e309}'), /overflows/);
      await patch('{"a":9007199254740991,"b":1e308}');
      expect((await workOf(dev).show()).values).toEqual({ a: Number.MAX_SAFE_INTEGER, b: 1e308 });
    },
  ],
  [
    "A deliverable",
    "1 MiB, as it is printed",
    "artifactBytes",
    onInput(
      async ({ dev }, size) => {
        await workOf(dev).edit(set("", text(size - 3)));
        return (await workOf(dev).call("artifact_render")).content.length;
      },
      { named: /1 MiB/, far: 5 },
    ),
  ],
  [
    "All of a task's work but its journal and history",
    "4 MiB",
    "workBytes",
    async (limit) => {
      const shop = await withWork();
      const fitting = Math.floor(limit / 20_100);
      await refusedWhole(shop, () => shop.work.patch(fields(3 * fitting, text(20_000))), /4 MiB/);
      await shop.work.patch(fields(fitting, text(20_000)));
      expect(Object.keys((await shop.work.call("work_show", { full: true })).values)).toHaveLength(fitting);
    },
  ],
  [
    "Fields, citations, checks, proposals, rules or projections of a task; bindings of a plan",
    "1,000 of each",
    "workItems",
    async (limit) => {
      await onWork(async ({ work }, size) => {
        await work.patch(fields(size));
        return Object.keys((await work.show()).values).length;
      })(limit);
      const shop = await withWork();
      await inTurn(limit / 200, (batch) => shop.work.rules(...rules(200, `r${batch}-`)));
      await refusedWhole(shop, () => shop.work.rules(...rules(200)), limit);
    },
  ],
  [
    "The name of a field, rule or question",
    "128 letters, digits, dots, underscores and hyphens",
    null,
    onWork(async ({ work }, size) => {
      await work.patch({ [text(size)]: 1 });
      return Object.keys((await work.show()).values)[0].length;
    }),
  ],
  [
    "Edits or rules in a batch; sources of a plan; candidates of a set",
    "200",
    "batchLength",
    onWork([
      async ({ work }, size) => {
        await work.edit(many(size, (index) => append("/list", index)));
        return (await work.value()).list.length;
      },
      async ({ work }, size) => (await work.rules(...rules(size))).feedback.findingsTotal,
    ]),
  ],
  [
    "A quotation, or a field's text",
    "20,000 characters",
    "quoteLength",
    onWork([
      async ({ work }, size) => {
        await work.patch({ long: text(size) });
        return (await work.show()).values.long.length;
      },
      async ({ work }, size) => {
        await work.cite("long", "note:1", text(size));
        return (await work.call("work_show", { full: true })).citations[0].quote.length;
      },
    ]),
  ],
  [
    "A journal entry",
    "20,000 characters",
    "journalLength",
    onWork(async ({ work }, size) => {
      await work.write("work_journal", { entry: { text: text(size) } });
      return (await work.call("work_show", { full: true })).journal[0].text.length;
    }),
  ],
  [
    "Questions in a packet",
    "50",
    "questions",
    onWork(async ({ work }, size) => {
      const questions = many(size, (index) => ({ id: `q${index}`, path: "/list", refs: ["note:1"] }));
      return (await work.call("artifact_review", { questions })).questions.length;
    }),
  ],
  [
    "Sources that a packet for a review of prose reads",
    "100; the rest are named as omitted",
    "listLength",
    onOutput(async (size) => {
      const { references } = await prosePacket(
        await withWork(),
        many(size - 1, (index) => `note:${index + 1}`).join(" "),
      );
      const read = references.filter(({ status }) => status !== "omitted");
      return [read.length, references.length > read.length];
    }),
  ],
  [
    "The journal in such a packet",
    "The last 250 KB",
    null,
    async (limit) => {
      const shop = await withWork();
      const [length, fitting] = [19_000, Math.floor(limit / 19_000)];
      const journalAfter = async (count) => {
        await inTurn(count, () => shop.work.write("work_journal", { entry: { text: text(length) } }));
        const { journal, journalTotal } = (await prosePacket(shop, "So.")).claims;
        return [journal.length, journalTotal];
      };
      expect(await journalAfter(fitting)).toEqual([fitting, fitting]);
      expect(await journalAfter(fitting)).toEqual([fitting, 2 * fitting]);
    },
  ],
  [
    "Revisions and moves in such a packet",
    "The last 20 of each",
    null,
    slow(async (limit) => {
      const shop = await withWork();
      const revisionsAfter = async (count) => {
        await inTurn(count, (index) => shop.work.edit(append("/list", index)));
        return (await prosePacket(shop, "So.")).history.revisions.length;
      };
      expect([await revisionsAfter(limit - 1), await revisionsAfter(limit)]).toEqual([limit, limit]);
    }),
  ],
  [
    "Findings in a reply or handoff",
    "20, with the total; a check's report has all",
    "findingsListed",
    onOutput(async (size) => {
      const { findings, findingsTotal } = (await (await withWork()).work.patch(fields(size))).feedback;
      expect(findingsTotal).toBe(size);
      return [findings.length, findingsTotal > findings.length];
    }),
  ],
  [
    "A calculation",
    "2,000 characters",
    "lineLength",
    onInput(async (shop, size) => 2 * Number(await calc(shop, "01".padEnd(size, "+1")))),
  ],
  [
    "Brackets, signs and powers within one another in a calculation",
    "64 levels",
    "calcDepth",
    onInput(async (shop, size) => Number(await calc(shop, `${"(".repeat(size)}${size}${")".repeat(size)}`))),
  ],
  [
    "A number in a calculation",
    "1,000 digits",
    "calcDigits",
    onInput(async (shop, size) => (await calc(shop, `10 ^ ${size - 1}`)).length, { far: 1e6 }),
  ],
];

/** A trial of what a model may answer. `attempt` gets a team, and the function that sets the next answer. */
const onAnswer = (attempt, named) => async (limit) => {
  let answer = (_request) => "";
  const shop = await judgedTeam(team, (request) => answer(request));
  const answered = (size) =>
    attempt(shop, size, (next) => {
      answer = next;
    });
  for (const size of [5 * limit, limit + 1])
    await expect(answered(size)).rejects.toMatchObject({
      code: "model_failed",
      message: expect.stringContaining(named ?? `${limit}`),
    });
  expect(await answered(limit)).toBe(limit);
};

async function recapOf({ dev }, answers, recap, cardText) {
  answers(({ prompt }) =>
    JSON.stringify({ recap, cards: JSON.parse(prompt).subjects.map(({ id }) => ({ id, text: cardText })) }),
  );
  return dev.call("write_recap", {});
}

/** What a model is given for a recap, after `act`. */
async function recapFacts(act) {
  let answer = (_request) => "";
  const shop = await judgedTeam(team, (request) => answer(request));
  await act(shop);
  await recapOf(
    shop,
    (next) => {
      answer = next;
    },
    "So.",
    "So.",
  );
  return JSON.parse(shop.model.requests[0].prompt);
}

const NO_METER = { admit: async () => ({ release() {} }), record: async () => {} };

const clipped = (given) => [given.length, given.endsWith("…")];

const padded = (head, size) => head.padEnd(size, `${text(79)}\n`);

export const MODELS = [
  [
    "What a fresh review sends to a model",
    "1,000,000 characters",
    "promptLength",
    async (limit) => {
      const shop = await judgedTeam(team, () => sized());
      const review = (size) => {
        shop.box.write("long.md", text(size));
        return shop.work.call("artifact_review_fresh", {
          review: { questions: [{ ...SIZE.questions[0], refs: ["note:1", "file:long.md"] }] },
        });
      };
      await refusedWhole(shop, () => review(5 * limit), limit);
      await review(limit - 2000);
      expect(shop.model.requests.map(({ prompt }) => prompt.includes(text(limit - 2000)))).toEqual([true]);
    },
  ],
  [
    "A model's answer",
    "200,000 characters",
    "answerLength",
    onAnswer(async ({ work }, size, answers) => {
      answers(() => sized().replace("{", "{".padEnd(size - sized().length + 1)));
      return (await work.call("artifact_review_fresh", { review: SIZE })).outcome === "disagreements" && size;
    }, "cut off at the limit of its length"),
  ],
  [
    "What is read of a harness's output",
    "16 MiB. A longer answer is not used; of a worker's output, the end is read",
    "harnessOutputBytes",
    slow(async (limit) => {
      const { cwd, env, home, write } = sandbox({ "vouch.toml": '[profiles.own]\nharness = "claude"\n' });
      writeFileSync(`${home}/bin/claude`, `#!/bin/sh\ncat >/dev/null\ncat "$HOME/printed"\n`, { mode: 0o755 });
      const prints = (size) => write(`${home}/printed`, '{"is_error":false,"result":"Yes."}'.padStart(size));
      const asked = () =>
        ask(projectProfiles(cwd, env).choose("own"), { system: "", prompt: "Is it?" }, NO_METER, { env });
      prints(limit);
      expect(await asked()).toMatchObject({ outcome: "answered", text: "Yes." });
      prints(3 * limit);
      expect(await asked()).toMatchObject({ outcome: "truncated", text: "" });
      const launch = { harness: "claude", prompt: "Go.", cwd, env, args: [], timeoutMs: 60_000, tools: null };
      expect(await launchHarness(launch)).toMatchObject({ outcome: "finished", text: "Yes." });
    }),
  ],
  [
    "A pause that a provider asks for",
    "1 minute; a longer one is not waited for",
    "retryAfterMs",
    async (limit) => {
      const pauses = skipLongPauses();
      const outcomeAfter = async (pause) => {
        const model = await scriptedApi([{ status: 429, headers: { "retry-after": `${pause / 1000}` } }, "Yes."]);
        const { cwd, env } = sandbox({ "vouch.toml": model.profile() }, { git: false });
        return (await ask(projectProfiles(cwd, env).choose(), { system: "", prompt: "Is it?" }, NO_METER, { env }))
          .outcome;
      };
      expect([await outcomeAfter(limit), await outcomeAfter(limit + 1000), pauses]).toEqual([
        "answered",
        "usage-limit",
        [limit],
      ]);
    },
  ],
  [
    "Findings, and limitations, in a review of prose",
    "100 of each",
    "listLength",
    onAnswer(async ({ work }, size, answers) => {
      answers(() => found(...many(size, (index) => ({ reason: `Reason ${index}` }))));
      const review = { target: { name: "a.md", content: "Phase 1 is out" }, refs: ["note:1"] };
      return (await work.call("prose_review_fresh", { review })).report.findings.length;
    }),
  ],
  [
    "A recap that a model writes",
    "2,000 characters",
    "recapLength",
    onAnswer(async (shop, size, answers) => (await recapOf(shop, answers, text(size), "So.")).text.length),
  ],
  [
    "A card of a recap",
    "500 characters",
    "recapCardLength",
    onAnswer(async (shop, size, answers) => (await recapOf(shop, answers, "So.", text(size))).cards[0].text.length),
  ],
  [
    "Cards of a recap",
    "The latest 8",
    "recapCards",
    slow(async (limit) => {
      const { dev } = await withTask();
      const cards = async () => (await dev.call("get_recap", {})).cards.length;
      await inTurn(limit - 1, () => dev.add("More"));
      expect(await cards()).toBe(limit);
      await inTurn(3 * limit, () => dev.add("More"));
      expect(await cards()).toBe(limit);
    }),
  ],
  [
    "What a recap is made from",
    "The last 1,000 events",
    null,
    slow(async (limit) => {
      const { dev } = await withTask();
      const hasCard = async () => (await dev.call("get_recap", {})).cards.some(({ id }) => id === "T-1");
      await inTurn(limit - 1, () => dev.say("So."));
      expect(await hasCard()).toBe(true);
      await dev.say("So.");
      expect(await hasCard()).toBe(false);
    }),
  ],
  [
    "Posts of each card's subject, shared notes and other posts that a recap's model is given",
    "The last 10 of each",
    null,
    slow(async (limit) => {
      for (const size of [limit, 2 * limit]) {
        const { subjects, holds, latest } = await recapFacts(({ dev }) =>
          inTurn(size, async () => {
            await dev.note("So.", { task: "T-1" });
            await dev.note("So.", { kind: "fact" });
            await dev.say("So.");
          }),
        );
        expect([subjects[0].posts.length, holds.length, latest.length]).toEqual([limit, limit, limit]);
      }
    }),
  ],
  [
    "What it is given of a subject",
    "3,000 characters",
    null,
    onOutput(async (size) => {
      const { subjects } = await recapFacts(({ dev }) => dev.edit("T-1", { title: "T", description: text(size - 2) }));
      return clipped(subjects[0].text);
    }),
  ],
  [
    "What it is given of a post",
    "500 characters",
    null,
    onOutput(async (size) => clipped((await recapFacts(({ dev }) => dev.say(text(size)))).latest[0].text)),
  ],
  [
    "A note, criterion or source of a review",
    "1 MiB",
    "inputFileBytes",
    async (limit) => {
      const { box, status } = await reviewing();
      box.write("docs/a.md", padded("# A\n", limit));
      expect((await status(ONE)).items).toHaveLength(1);
      box.write("docs/a.md", padded("# A\n", 5 * limit));
      const said = await status(ONE).catch((error) => error);
      expect(JSON.stringify(said)).toContain("over the limit of 1 MiB");
    },
  ],
  [
    "The sources of one call of a review together",
    "300,000 characters, of which half are given unasked",
    "sourcesLength",
    async (limit) => {
      const given = async (size) => {
        const files = { ...DOCS, "src/limit.js": text(size), "review-gates/own/one.md": gate("reads: links") };
        const { sweep, model } = await reviewing(answering, files);
        await sweep({ ...ONE, notes: ["docs/b.md"] });
        return model.requests[0].prompt.includes(text(size));
      };
      expect([await given(limit / 2), await given(3 * limit)]).toEqual([true, false]);
    },
  ],
  [
    "Pairs of a review that a task requires",
    "500",
    "requiredPairs",
    slow(async (limit) => {
      const reasonAt = async (size) => {
        const notes = Object.fromEntries(many(size, (index) => [`docs/${index}.md`, "# A\n"]));
        const { dev } = team({ ...notes, "review-gates/own/one.md": gate() });
        await dev.add("Write", { reviews: ["own/one:docs"] });
        await dev.start("T-1");
        return (await dev.status()).requirements[0].reason ?? "";
      };
      expect(await reasonAt(limit)).not.toContain("over");
      expect(await reasonAt(3 * limit)).toContain(`over ${limit} pairs`);
    }),
  ],
  [
    "Notes and folders named to one review command",
    "10,000",
    "pageItems",
    onInput(
      async ({ call }, size) => {
        const { items } = await call("review_status", { ...ONE, notes: many(size, () => "docs/a.md") });
        return items.length * size;
      },
      { open: reviewing },
    ),
  ],
  [
    "Calls of a review at once",
    "32",
    "workerJobs",
    onInput(
      async ({ sweep, model }, size) => {
        await sweep({ ...ONE, max_workers: size });
        return model.requests.length * size;
      },
      { open: reviewing },
    ),
  ],
  [
    "Aliases in front matter",
    "20",
    null,
    async (limit) => {
      const { box, status } = await reviewing();
      const said = async (size) => {
        box.write("docs/a.md", `---\none: &a x\nall: [${many(size, () => "*a")}]\n---\n# A\n`);
        return JSON.stringify(await status(ONE));
      };
      expect(await said(limit)).not.toMatch(/alias/i);
      expect(await said(10 * limit)).toMatch(/alias.*20/i);
    },
  ],
  [
    "A note that a workflow edits",
    "100,000 characters",
    "editedLength",
    onInput(
      async ({ box, revise, model }, size) => {
        box.write(NOTE, padded("# A\n\n", size));
        await revise(planOf("abstractions"));
        return model.requests.some(({ prompt }) => prompt.includes(box.read(NOTE).trim())) && box.read(NOTE).length;
      },
      { open: editing, far: 5 },
    ),
  ],
  [
    "The other notes that a full pass is told of",
    "The nearest 500",
    "neighbours",
    async (limit) => {
      const notes = Object.fromEntries(many(2 * limit, (index) => [`docs/far/${index}.md`, "# Far\n"]));
      const { fullPass, model } = await editing({}, notes);
      await fullPass();
      const told = new Set(model.requests.flatMap(({ prompt }) => prompt.match(/^- \S+\.md: /gm) ?? []));
      expect([told.size, told.has("- docs/c.md: ")]).toEqual([limit, true]);
    },
  ],
  [
    "Items of a selection",
    "100",
    "listLength",
    async (limit) => {
      const proposed = async (size) => {
        const words = many(size, (index) => `word${index}x`);
        const { box, revise } = await editing({
          "plain-wording": proposing(...words.map((word) => [word, `a ${word}`])),
        });
        box.write(NOTE, `# A\n\n${words.join(" ")}\n`);
        return revise(planOf("plain-wording"));
      };
      expect((await proposed(limit))["waiting-for"].what).toContain(`${limit} replacements`);
      expect((await proposed(5 * limit)).steps).toMatchObject([
        { state: "problem", reason: expect.stringContaining(`limit of ${limit}`) },
      ]);
    },
  ],
];
