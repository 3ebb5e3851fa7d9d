import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import which from "which";
import { CLI } from "./project.mjs";
import { projectWithTasks, TASKS } from "./tasks.mjs";

const ROUNDS = 9;

/** Each page, with what shows that it has been drawn. */
const PAGES = {
  "/": ".needs",
  "/board": ".card",
  "/board?q=case+50": ".card",
  "/graph": ".node",
  "/tasks/T-5010": ".relatives",
  "/search?q=pricing": ".hit",
};

const OPERATIONS = ["needs_me", "board_columns", "board_facets", "dependency_graph"];

async function report(name, measure) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure(round));
  const median = times.sort((a, b) => a - b)[ROUNDS >> 1];
  console.log(`  ${name.padEnd(40)}${median.toFixed(0).padStart(6)} ms`);
}

/** Runs in the page: notes when each selector first matches, by the clock that starts with the navigation. */
function noteAppearances(selectors) {
  window.appeared = {};
  new MutationObserver(() => {
    for (const selector of selectors)
      if (document.querySelector(selector)) window.appeared[selector] ??= performance.now();
  }).observe(document, { childList: true, subtree: true });
}

async function timeCall(name) {
  const start = performance.now();
  const reply = await (await fetch(`/api/v1/operations/${name}`, { method: "POST", body: "{}" })).json();
  if (reply.error) throw new Error(reply.error.message);
  return performance.now() - start;
}

export async function benchBoard(scratch) {
  const { cwd, env } = await projectWithTasks(scratch);
  const stdio = ["ignore", "pipe", "ignore"];
  const server = spawn(process.execPath, [CLI, "serve", "--json", "--port", "0"], { cwd, env, stdio });
  let browser;
  try {
    const { url, sign_in } = JSON.parse((await once(server.stdout, "data"))[0]);
    browser = await chromium.launch({ executablePath: which.sync("chromium"), args: ["--disable-gpu"] });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(noteAppearances, Object.values(PAGES));
    await page.goto(sign_in);
    await page.locator(".needs").waitFor();

    console.log(`\nThe board with ${TASKS.toLocaleString("en")} tasks, SQLite; median of ${ROUNDS}`);
    for (const name of OPERATIONS) await report(`call ${name}`, () => page.evaluate(timeCall, name));
    for (const [path, selector] of Object.entries(PAGES))
      await report(`load ${path}`, async () => {
        await page.goto(url + path);
        await page.locator(selector).first().waitFor();
        return page.evaluate((drawn) => window.appeared[drawn], selector);
      });
    return true;
  } finally {
    await browser?.close();
    server.kill();
    await once(server, "close");
  }
}
