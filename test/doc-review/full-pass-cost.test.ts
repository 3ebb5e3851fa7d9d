import { expect, test } from "vitest";
import { refused } from "../support/team.ts";
import { closing, editing, NOTE, packet, statesOf } from "./editing.ts";
import { answering, gate, namesIn, PASS } from "./project.ts";

const METHODS = ["composition-friction", "compression", "connect", "premise-decomposition"];
const WATCHING = {
  "review-gates/own/one.md": gate("watches: [body]\nreads: links"),
  "review-gates/own/two.md": gate("watches: [title]\nreads: nothing"),
  "review-gates/title/fits.md": gate("watches: [title]\nreads: nothing"),
};
const REPORT = "## Summary\nSeen.\n## Result: REPORT";
const isGate = (prompt) => /name="(own|title)\//.test(prompt);
const survey = (prompt) => (isGate(prompt) ? answering({ prompt }) : REPORT);

/** `paid` gives what has been asked since it was last called. */
async function costing(workers = {}, options = {}) {
  const project = await editing({ survey, ...workers }, WATCHING, options);
  const nameOf = ({ prompt }) => [...namesIn(prompt, "criterion"), ...namesIn(prompt, "instruction")].join();
  return { ...project, paid: () => project.model.requests.splice(0).map(nameOf).sort() };
}

test("a dry run gives the calls that the pass then makes, with their cost, and neither asks nor writes", async () => {
  const workers = { closing: [closing("repair-needed"), closing("ready")] };
  const { box, fullPass, paid } = await costing(workers, { more: "price = { input = 10, output = 50 }" });
  const dry = await fullPass({ dry_run: true });
  expect(dry).toMatchObject({ status: "planned", dry_run: true, calls: 17, with_repair: { calls: 25 } });
  const { input_tokens, output_tokens, cost_usd } = dry.estimate;
  expect([input_tokens > 17 * 200, cost_usd]).toEqual([
    true,
    expect.closeTo((input_tokens * 10 + output_tokens * 50) / 1e6),
  ]);
  expect(await box.run("review", "run", "full-pass", NOTE, "--dry-run")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/17 new calls, about [\d,]+ tokens, \$\d.*\nWith a repair: 25 new calls/),
  });
  expect([paid(), box.has(".vouch")]).toEqual([[], false]);

  await fullPass({ budget: "1000 tokens", max_workers: 1 });
  const files = () => box.sh("find .vouch -type f -exec cksum {} +");
  const [first, before] = [paid().length, files()];
  expect([(await fullPass({ dry_run: true })).with_repair.calls, files()]).toEqual([25 - first, before]);
  await fullPass({ budget: "1M" });
  expect([paid().length, (await fullPass({ dry_run: true })).calls]).toEqual([25 - first, 0]);
});

test("a dry run says when a packet stands in the way", async () => {
  const { fullPass } = await costing({ packet: packet("delete", "none") });
  await fullPass();
  expect(await fullPass({ dry_run: true })).toMatchObject({ status: "handed-back", calls: 0 });
  expect((await fullPass({ dry_run: true, direction: "Keep it." })).steps.slice(0, 2)).toMatchObject([
    { name: "initial", state: "done" },
    { name: "packet", reason: "1 call" },
  ]);
});

test("a repeat pays only for what rests on a change", async () => {
  const { box, fullPass, edit, paid, approve, states } = await costing();
  await fullPass();
  // The closing survey does not ask again about a title that is as it was.
  expect(paid().filter((name) => name.includes("/") && !name.includes("critique"))).toEqual([
    "own/one",
    "own/one,own/two",
    "title/fits",
  ]);
  expect([(await fullPass()).replayed, paid()]).toEqual([17, []]);

  edit("review-gates/own/two.md", "vague", "woolly");
  await fullPass();
  expect(paid()).toEqual(["own/two"]);
  box.write("docs/b.md", "# Limits\n\nTen.\n");
  await fullPass();
  expect(paid()).toEqual(["own/one", "own/one"]);

  edit(NOTE, "About retries", "On retries");
  const waiting = await fullPass();
  const reports = [...METHODS, "vouch/critique"];
  expect(paid()).toEqual([...reports, ...reports, "packet", "edit", "copyedit", "closing"].sort());
  await approve(waiting);
  await fullPass();
  expect(Object.values(await states({}))).toEqual(Array(4).fill("fresh"));

  // The published text has just had its survey.
  await fullPass();
  expect(paid()).toEqual(["copyedit", "edit", "packet"]);
});

test("a review is not reused once it is dismissed, or for another model", async () => {
  const { box, fullPass, edit, paid, call } = await costing({ edit: "## No change", copyedit: "## No change" });
  const { run } = await fullPass({ max_workers: 1 });
  paid();
  const { job, key } = JSON.parse(box.read(`${run}/launches/6/launch.json`));
  await call("review_retry", { run, job, key });
  await fullPass();
  expect(paid()).toEqual(["title/fits"]);
  edit("vouch.toml", '"judge"', '"another"');
  await fullPass();
  expect(paid()).toHaveLength(10);
});

test("a gate that cannot be judged can be left out, at no cost for the others, and the packet says so", async () => {
  const broken = (prompt) => (prompt.includes('name="own/one"') ? `# Gate: own/two\n${PASS}` : survey(prompt));
  const { box, fullPass, paid, approve, states } = await costing({ survey: broken });
  expect((await fullPass()).status).toBe("incomplete");
  paid();
  expect([(await fullPass()).status, paid()]).toEqual(["incomplete", []]);
  expect((await refused(fullPass({ skip: ["own/on"] }), "not_found")).hint).toContain("own/one");

  const waiting = await fullPass({ skip: ["own/one", "critique", "connect"] });
  expect(statesOf(waiting)).toMatchObject({ "own/one": "skipped", publication: "waiting" });
  expect(paid()).toEqual(
    [...METHODS.filter((name) => name !== "connect"), "packet", "edit", "copyedit", "closing"].sort(),
  );
  await approve(waiting);
  expect((await box.json("review", "run", "full-pass", NOTE, "--skip", "", "--dry-run")).status).toBe("incomplete");
  expect((await fullPass()).status).toBe("published");
  expect(box.read(`.vouch/review/packets/${NOTE}`)).toContain('left-out: ["own/one","critique","connect"]');
  expect((await states({ notes: [NOTE] }))[`${NOTE} own/one`]).toBe("missing");
});

test("a full pass names a type that it cannot judge", async () => {
  const { fullPass, edit } = await costing();
  edit(NOTE, "user-verified: true", "type: types/memo.md");
  expect((await fullPass()).unjudged).toMatchObject([{ note: NOTE, criterion: "type" }]);
});

test("a run of the first release groups its gates as it did, so that its calls replay", async () => {
  const { box, fullPass, edit, paid } = await costing();
  const { run } = await fullPass({ budget: "0 tokens" });
  edit(`${run}/run.json`, /,\s*"reuses_reviews": true/, "");
  await fullPass({ budget: "1M" });
  expect(paid().filter((name) => name === "own/one,own/two")).toHaveLength(2);
  box.sh(`rm ${run}/reviews.json`);
  expect([(await fullPass()).status, paid()]).toEqual(["waiting", []]);
});
