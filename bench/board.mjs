import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import which from "which";
import { median, milliseconds, report, times } from "./measure.mjs";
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

async function medianOf(measure) {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await measure());
  return median(samples);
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
  console.log(`\nThe board with ${TASKS.toLocaleString("en")} tasks, SQLite`);
  await timeBoard(await projectWithTasks(scratch), { operations: OPERATIONS, pages: PAGES });
  return true;
}

/** Times the reads and the pages of a project's board, each against the search page, which reads nothing. */
export async function timeBoard({ cwd, env }, { operations, pages: given }) {
  const pages = { "/search": ".rows", ...given };
  const stdio = ["ignore", "pipe", "ignore"];
  const server = spawn(process.execPath, [CLI, "serve", "--json", "--port", "0"], { cwd, env, stdio });
  let browser;
  try {
    const { url, sign_in } = JSON.parse((await once(server.stdout, "data"))[0]);
    browser = await chromium.launch({ executablePath: which.sync("chromium"), args: ["--disable-gpu"] });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(noteAppearances, Object.values(pages));
    await page.goto(sign_in);
    await page.locator(".needs").waitFor();

    const load = (path, selector) => async () => {
      await page.goto(url + path);
      await page.locator(selector).first().waitFor();
      return page.evaluate((drawn) => window.appeared[drawn], selector);
    };
    const subjects = [
      ...Object.entries(pages).map(([path, selector]) => [`load ${path}`, load(path, selector)]),
      ...operations.map((name) => [`call ${name}`, () => page.evaluate(timeCall, name)]),
    ];
    let least;
    for (const [name, measure] of subjects) {
      const time = await medianOf(measure);
      least ??= time;
      report(name, [milliseconds(time), times(time / least)]);
    }
  } finally {
    await browser?.close();
    server.kill();
    await once(server, "close");
  }
}
