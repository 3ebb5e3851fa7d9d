import { expect, test } from "vitest";
import { inChromium, openBoard, PATIENCE, sees } from "./browser.ts";

// Whatever ran or loaded would be caught by `openTab`. No address here leads anywhere.
const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

const MARKDOWN = `${MARKUP}

Then ${MARKUP} and [one](javascript:alert(3)), [two](JaVa&#83;cript:alert(4)), [three](data:text/html,x), <javascript:alert(5)>,
[four](/api/v1/session), [five](//elsewhere.invalid), ![pixel](https://elsewhere.invalid/pixel.png),
[**the docs**](https://docs.invalid/?a=1&amp;b=2 "onmouseover=alert(6)").

| ${MARKUP} |
|---|
| \`${MARKUP}\` |

<iframe src="/"></iframe><style>body { display: none }</style>`;

const testSaying = (text) => `import assert from "node:assert/strict";
import test from "node:test";

test(${JSON.stringify(MARKUP)}, () => assert.ok("${text}"));
`;

const SHOP = {
  "vouch.toml": '[checks.tests]\nrun = "node --test"\nkind = "tests"\n',
  "shop.test.mjs": testSaying("plain"),
};

/** Puts markup into all that a user can write. Returns the page of the session that it names so. */
async function fill(box, dev, agent) {
  const task = "T-1";
  await dev("add_task_note", { kind: "fact", body: MARKDOWN });
  await dev("create_task", { title: MARKUP, description: MARKDOWN, labels: [MARKUP], criteria: [MARKUP] });
  await dev("create_task", { title: MARKUP, after: [task], assignee: MARKUP });
  await dev("set_status", { task: "T-2", status: "blocked", reason: MARKUP });
  await agent("set_status", { task, status: "doing" });
  await agent("work_patch", { task, revision: 0, values: { text: MARKUP } });
  await agent("work_cite", { task, revision: 1, citation: { field: "text", ref: "note:1", quote: MARKUP } });
  await agent("artifact_edit", { task, revision: 2, edits: [{ op: "set", path: "", value: { [MARKUP]: MARKUP } }] });
  await agent("work_journal", { task, revision: 3, entry: { text: MARKDOWN } });
  box.write("shop.test.mjs", testSaying(`${MARKUP}\u202e`));
  await agent("run_checks", {});
  await agent("add_task_note", { task, body: MARKDOWN, mentions: ["dev"] });
  await agent("set_status", { status: "done", handoff_notes: MARKDOWN, trail: { remaining: [MARKUP] } });
  await agent("send_message", { body: MARKDOWN, mentions: ["dev"] });
  await agent("send_message", { body: MARKDOWN, reply_to: "msg:1" });
  await agent("poll", { action: "create", question: MARKUP, options: [MARKUP, "No"] });
  await agent("poll", { action: "vote", id: "msg:3", option: "1" });
  await agent("write_file", { path: "page.html", content: "Old" });
  await agent("write_file", { path: "page.html", content: MARKDOWN });
  await agent("add_chronicle_entry", { body: MARKDOWN });
  await agent("propose_definition", {
    body: `\`\`\`platform task chore\npurpose = "${MARKUP}"\ntools = []\nacceptance = ["tests"]\n\`\`\``,
  });
  const { session } = await agent("join_space", { name: MARKUP });
  return session.replace("session:", "/sessions/");
}

/** Each page, with what shows that all of it is there. */
const PAGES = {
  "/": ".need",
  "/board": ".card",
  [`/board?label=${encodeURIComponent(MARKUP)}`]: ".card",
  "/graph": ".node",
  "/talk": ".post",
  "/notes": ".post",
  [`/search?q=${encodeURIComponent(`"${MARKUP}"`)}`]: ".hit",
  "/tasks/T-2": ".relatives",
  "/notes/1": "article",
  "/messages/1": ".post",
  "/chronicle/1": "article",
  "/assets/1": ".hunk",
  "/runs/1": "pre",
  "/reports/1": ".facts",
  "/tasks/T-1": ".revisions .hunk",
};

inChromium("users' text on the board", () => {
  test("it stays text on every page, and only safe links are links", async () => {
    const { box, dev, agent, page } = await openBoard(SHOP);
    const session = await fill(box, dev, agent);
    for (const [path, last] of Object.entries({ [session]: ".facts", ...PAGES })) {
      await page.visit(path);
      const main = page.getByRole("main");
      await main.locator(last).first().waitFor();
      await expect.poll(() => main.textContent(), { message: path, timeout: PATIENCE }).toContain(MARKUP);
      expect(await main.locator("img, script, iframe, style, [onerror], [onmouseover]").count(), path).toBe(0);
    }

    const links = page.locator(".task-body > .prose a");
    expect(await links.evaluateAll((all) => all.map(({ href, rel, textContent }) => [textContent, href, rel]))).toEqual(
      [
        ["Image: pixel", "https://elsewhere.invalid/pixel.png", "noopener noreferrer nofollow"],
        ["the docs", "https://docs.invalid/?a=1&b=2", "noopener noreferrer nofollow"],
      ],
    );
    await sees(page.region("Proof").locator("ins"), "‹U+202E›");
    await sees(page.region("Values and their sources").locator("q"), MARKUP);

    await dev("update_task", { task: "T-1", description: `${"> ".repeat(10_000)}Deep down` });
    await sees(page.locator(".task-body > .prose"), "Deep down");
  });
});
