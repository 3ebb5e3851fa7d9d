import { describe, expect, test } from "vitest";
import { definitionText } from "../../support/definitions.ts";
import { shopToLand } from "../../support/landing.ts";

const warningOf = ({ notices }) => notices.find(({ code }) => code === "MEETS_UNLANDED")?.message;

/** Files a task, and returns what an agent who starts it is warned of. It is cancelled again. */
async function warning(box, ...add) {
  const { id } = await box.json("add", ...add);
  const started = await box.json("start", id, "--as", "newcomer");
  await box.vouch("cancel", id, "--reason", "Tried");
  return warningOf(started)?.replace(`${id} meets work that has not landed: `, "");
}

describe("starting a task", () => {
  test("warns of a handoff that changed a file which the task names, in whatever way", async () => {
    const { box, finish } = await shopToLand({ Makefile: "all:\n" });
    await finish({ "src/billing/tax.js": "1\n", Makefile: "all: tax\n" });
    const TAX = "T-1 (handed off) in src/billing/tax.js.";
    for (const add of [
      ["Round in src/billing/tax.js."],
      ["Round", "-d", "See (`./src/billing/tax.js:12`), line two."],
      ["Round", "-d", "See [the code](src/billing/tax.js#L3)"],
      ["Round", "--accept", "**tax.js** rounds down"],
      ["Round", "--ref", "changes=src/billing/tax.js"],
      ["Round", "--ref", "changes=file:src/billing/tax.js"],
      ["Tidy src/billing/"],
      ["Tidy src/**/*.js"],
    ])
      expect([add, await warning(box, ...add)]).toEqual([add, TAX]);
    expect(await warning(box, "Speed up the Makefile")).toBe("T-1 (handed off) in Makefile.");
    for (const title of [
      "Tidy src/bill and syntax.js",
      "The src of billing",
      "See https://example.com/src/billing/tax.js",
    ])
      expect([title, await warning(box, title)]).toEqual([title, undefined]);
  });

  test("is quiet once that work has landed, also by hand, and about its own dependency", async () => {
    const { box, finish } = await shopToLand();
    for (const name of ["one", "two", "three"]) await finish({ [`src/${name}`]: `${name}\n` });
    await box.vouch("land", "T-1");
    box.sh("git merge -q --squash t-2 && git commit -qm Squashed");
    expect(await warning(box, "Change src/one, src/two and src/three")).toBe("T-3 (handed off) in src/three.");
    await box.vouch("add", "Change src/three", "--after", "3");
    expect((await box.json("next")).notices.map(({ code }) => code)).toEqual(["NOT_IN_CHECKOUT"]);
  });

  test("warns of a task under way, by what it names and by what it has edited so far", async () => {
    const { box } = await shopToLand();
    await box.vouch("add", "Write lib/new.js for Node.js and/or Deno, e.g. today");
    expect(await warning(box, "Also lib/new.js")).toBeUndefined();
    box.sh("git worktree add -q ../other && cd ../other && vouch start T-1 --as other && echo more >> src/lines");
    expect(await warning(box, "Also lib/new.js")).toBe("T-1 (under way) in lib/new.js.");
    expect(await warning(box, "Support Node.js and/or Bun, e.g. now")).toBeUndefined();
    await box.vouch("add", "Sort src/lines");
    expect(await box.vouch("next")).toContain("T-5 meets work that has not landed: T-1 (under way) in src/lines.");
  });

  test("warns of an interface that one of the two provides", async () => {
    const { box } = await shopToLand();
    await box.vouch("add", "One", "--provides", "api:GET /tax op=change", "--consumes", "db:rates");
    await box.vouch("start", "T-1", "--as", "other");
    expect(await warning(box, "Two", "--consumes", "api:GET /tax")).toBe("T-1 (under way) in api:GET /tax.");
    expect(await warning(box, "Three", "--provides", "db:rates")).toBe("T-1 (under way) in db:rates.");
    expect(await warning(box, "Four", "--consumes", "db:rates", "--provides", "api:GET /vat")).toBeUndefined();
  });

  test("goes by its definition's scope, and by its own earlier handoff", async () => {
    const { box, finish } = await shopToLand({
      "upgrade.md": definitionText({ tools: [], acceptance: ["check:tests"], scope: ["src/api"] }),
    });
    box.sh("vouch definition propose upgrade.md && vouch definition verify upgrade");
    await finish({ "src/api/tax": "1\n", "src/lines": "one\n" });
    expect(await warning(box, "Upgrade", "--definition", "upgrade")).toBe("T-1 (handed off) in src/api/tax.");
    const holder = await finish({ "src/lines": "two\n" });
    await box.vouch("edit", "T-3", "--title", "Something");
    await box.vouch("reject", "T-3", "--reason", "Again");
    expect(warningOf(await holder.json("start", "T-3"))).toContain("T-1 (handed off) in src/lines.");
  });

  test("tells nothing of a task that the caller may not see", async () => {
    const { box } = await shopToLand();
    await box.vouch("add", "Patch src/lines", "--classification", "secret", "--provides", "api:login");
    await box.vouch("start", "T-1");
    expect(await warning(box, "Sort src/lines", "--consumes", "api:login")).toBeUndefined();
  });
});
