import { readdirSync, rmSync, truncateSync } from "node:fs";
import { expect } from "vitest";
import { loadOperations } from "../../../src/app/operations.ts";
import { openWorkspaces } from "../../../src/app/workspaces.ts";
import { underPolicy } from "../../../src/checkout/cautions/cautions.ts";
import { fileFromBytes } from "../../../src/checkout/content/content.ts";
import { changedCode } from "../../../src/checkout/coverage/changed-code.ts";
import { textAt } from "../../../src/checkout/guard/compare/file-version.ts";
import { concernOf, forDisplay, withinConcernLimit } from "../../../src/checkout/guard/compare/finding.ts";
import { evidenceOf } from "../../../src/checkout/runner/check-run.ts";
import { JUnitReader } from "../../../src/checkout/test-reports/junit.ts";
import { readEnding } from "../../../src/core/activity/last-message.ts";
import { readRequest } from "../../../src/core/activity/prompt-intent.ts";
import { parseInput } from "../../../src/core/operation/operation.ts";
import { SecretMask } from "../../../src/core/secrets/secrets.ts";
import { linesOf } from "../../../src/core/verdict/concern.ts";
import { Tally } from "../../../src/ecosystems/interface/tally.ts";
import { secretMask } from "../../../src/system/environment/secrets.ts";
import { promptFor } from "../../../src/worker/task-prompt.ts";
import { agent, atWork } from "../../support/agents.ts";
import { bareTeam } from "../../support/bare-ledger.ts";
import { INPUTS, resultOf } from "../../support/evidence.ts";
import { CLI, PROJECT, sandbox, started } from "../../support/sandbox.ts";
import { serve } from "../../support/server.ts";
import { inTurn, MIB, many, onInput, onOutput, refusedWhole, slow, text, withHeldTask, withTask } from "./trial.ts";

const operations = await loadOperations();

const declaring = ({ box, dev }, settings) => {
  box.write("vouch.toml", settings);
  return dev.add("Task");
};

/** The trial of a limit on coverage. `filesOf` makes a change of that size. */
const onCoverage = (filesOf) => async (limit) => {
  const treeOf = (size) => new Map(filesOf(size).map(([path, code]) => [path, fileFromBytes(Buffer.from(code))]));
  expect((await changedCode(new Map(), treeOf(limit))).reason).toBeUndefined();
  expect(await changedCode(new Map(), treeOf(limit + 1))).toEqual({
    files: [],
    reason: expect.stringContaining(`${limit}`),
  });
};

/** The log of a check that prints this. */
async function logOf(output) {
  const { dev, box } = await withTask({ ...PROJECT, "check.sh": "cat tmp/output\n" });
  box.write("tmp/output", output);
  await dev.start((await dev.add("Run")).id);
  await dev.run();
  return (await dev.show("run:1", { full: true })).log;
}

const lines = (length, letter) => `${letter.repeat(63)}\n`.repeat(length / 64);

function tallyOf(size) {
  const tally = new Tally();
  for (const name of many(size)) tally.name(name, "passed");
  return tally;
}

/** Why a JUnit report cannot be read, or null. */
function flawOf(xml) {
  const tally = new Tally();
  let flaw = null;
  tally.invalidate = (why) => {
    flaw ??= why;
  };
  const reader = new JUnitReader(tally);
  reader.write(xml);
  reader.end();
  return flaw;
}

const onReport = (xml) => (limit) => {
  expect(flawOf(xml(limit))).toBeNull();
  expect(flawOf(xml(10 * limit))).toContain(`${limit}`);
};

const concern = (path, size = 1) =>
  concernOf(path, { message: "Changed", removed: linesOf("x\n".repeat(size)), added: [] });

/** The whole diff of a task that added these files, and was handed off to a server. */
async function diffThroughServer(paths) {
  const shop = await withTask();
  const server = await serve(shop);
  const holder = server.inCheckout(await server.token("builder"));
  await holder.start("T-1");
  for (const path of paths) shop.box.write(path, "");
  await holder.done("T-1");
  return holder.call("diff_task", { task: "T-1", full: true });
}

/** What a server has of a handoff that added these files. */
async function diffBrought(files) {
  const shop = await withTask();
  const server = await serve(shop);
  const token = await server.token("builder");
  const holder = server.inCheckout(token);
  await holder.start("T-1");
  for (const [path, content] of files) shop.box.write(path, content);
  const { code } = (await holder.done("T-1")).handoff;
  return { code, ...(await server.overHttp(token).call("handoff_diff", { task: "T-1" })) };
}

export const CHECKS = [
  [
    "`vouch.toml`, an `@file`, standard input",
    "1 MiB, in UTF-8, or UTF-16 with a byte-order mark",
    "inputFileBytes",
    onInput(
      async (shop, size) =>
        (await declaring(shop, `#${text(size - 18)}\n[checks.build]\n\n`)).checks.length *
        shop.box.read("vouch.toml").length,
      { named: /1 MiB/ },
    ),
  ],
  [
    "Checks of a project",
    "32",
    "checks",
    onInput(
      async (shop, size) =>
        (await declaring(shop, many(size, (index) => `[checks.n${index}]\nrun = "true"\n`).join(""))).checks.length,
    ),
  ],
  [
    "A check's `timeout`",
    "24 hours",
    "timeoutMs",
    onInput(
      async (shop, size) => (await declaring(shop, `[checks.build]\ntimeout = "${size}ms"\n`)).checks.length * size,
      { named: /24h/ },
    ),
  ],
  [
    "Words of a command after `--`",
    "1,000",
    null,
    onInput(
      async ({ dev }, size) => {
        await dev.run({ checks: ["own"], command: ["echo", ...many(size - 1)] });
        return (await dev.show("run:1", { full: true })).log.length > 0 && size;
      },
      {
        open: async () => {
          const shop = await withTask();
          await shop.dev.start((await shop.dev.add("Run", { checks: ["own"] })).id);
          return shop;
        },
      },
    ),
  ],
  [
    "Files in a snapshot",
    "1,000,000, of any size",
    "snapshotFiles",
    slow(async (limit) => {
      // Git's index lists them and the disk lacks them, since making a million files takes minutes.
      const shop = await withHeldTask();
      const blob = shop.box.sh("git rev-parse HEAD:check.sh").trim();
      const track = (from, count) => {
        const input = many(count, (index) => `100644 ${blob}\tz/${String(from + index).padStart(7, "0")}\n`).join("");
        expect(shop.box.exec(["git", "update-index", "--index-info"], { input }).status).toBe(0);
      };
      track(0, limit - Object.keys(PROJECT).length);
      expect((await shop.dev.run({ checks: ["build"] })).passed).toBe(true);
      track(limit, 1);
      await refusedWhole(shop, () => shop.dev.run({ checks: ["build"], force: true }), limit);
    }),
  ],
  [
    "A file in a handoff's kept content",
    "100 MiB; a larger one is left out, and counts by its hash",
    "keptFileBytes",
    slow(async (limit) => {
      const { dev, box } = await withHeldTask();
      for (const [path, size] of Object.entries({ "at.bin": limit, "over.bin": limit + 1 })) {
        box.write(path, "");
        truncateSync(box.path(path), size);
      }
      expect((await dev.done("T-1")).handoff.code.omitted).toEqual(["over.bin"]);
    }),
  ],
  [
    "Changed files named in a reply",
    "50, with the total",
    "changedFilesNamed",
    onOutput(async (size) => {
      const { dev, box } = await withHeldTask();
      for (const name of many(size)) box.write(name, name);
      const { changes, changes_total } = (await dev.done("T-1")).handoff.code;
      expect(changes_total).toBe(size);
      return [changes.length, changes_total > changes.length];
    }),
  ],
  [
    "Changed files that a handoff records",
    "100,000, with the total",
    "changedFilesRecorded",
    slow(async (limit) => {
      const { total, items } = await diffThroughServer(many(limit + 1, (index) => `${index % 100}/${index}`));
      expect([total, items.length]).toEqual([limit + 1, limit]);
    }),
  ],
  [
    "The list of those files",
    "24 MiB, as JSON",
    "changedFilesBytes",
    slow(async (limit) => {
      const folder = `${text(200)}/`.repeat(4);
      const { total, items } = await diffThroughServer(many(30_000, (index) => folder + `${index}`.padStart(5, "0")));
      const each = JSON.stringify({ path: items[0].path, before: null, after: text(40) }).length + 1;
      expect([total, items.length]).toEqual([30_000, Math.floor(limit / each)]);
    }),
  ],
  [
    "Files in the diff that a handoff brings",
    "3,000; `vouch diff` shows the rest",
    "diffFiles",
    slow(async (limit) => {
      const { files, code } = await diffBrought(many(limit + 1).map((name) => [name, "a\n"]));
      expect([files.length, code.changes_total, code.added]).toEqual([limit, limit + 1, undefined]);
    }),
  ],
  [
    "That diff",
    "4 MiB, as JSON; the largest files are cut first, and say so",
    "diffBytes",
    slow(async (limit) => {
      const big = ["a", "b", "c"].map((name) => [name, lines(1.5 * MIB, name)]);
      const { files, code } = await diffBrought([...big, ["d", "small\n"]]);
      expect(files.map(({ cut }) => cut > 0)).toEqual([false, false, true, false]);
      expect(code.added).toBe((3 * 1.5 * MIB) / 64 + 1);
      expect(Math.floor((limit - JSON.stringify(files).length) / 100)).toBe(0);
    }),
  ],
  [
    "Remarks on lines in one rejection",
    "50, each of up to 2,000 characters",
    "remarks",
    onInput(
      async ({ dev }, size) => {
        const remarks = many(size, (index) => ({ path: "a", line: index + 1, message: text(2000) }));
        return (await dev.call("reject_handoff", { task: "T-1", remarks })).handoff.review.remarks.length;
      },
      {
        async open() {
          const shop = await withTask();
          await shop.dev.done("T-1");
          return shop;
        },
      },
    ),
  ],
  [
    "Manifests kept, to name changed files",
    "The latest 500, or as many as fit in 64 MiB, but at least 16",
    null,
    slow(async (limit) => {
      const { dev, box } = await withHeldTask();
      const folder = ".git/vouch/manifests";
      const keptOf = async (count, bytes) => {
        rmSync(box.path(folder), { recursive: true, force: true });
        for (const name of many(count - 1)) {
          box.write(`${folder}/${name}`, "");
          truncateSync(box.path(`${folder}/${name}`), bytes);
        }
        box.write("src/more.js", `${count} ${bytes}`);
        await dev.run({ checks: ["build"] });
        return readdirSync(box.path(folder)).length;
      };
      expect([await keptOf(limit, 0), await keptOf(2 * limit, 0)]).toEqual([limit, limit]);
      expect([await keptOf(limit, MIB), await keptOf(limit, 64 * MIB)]).toEqual([64, 16]);
    }),
  ],
  [
    "The start of a run's log",
    "16 K characters, and its first failure",
    "logHeadLength",
    async (limit) => {
      const whole = lines(limit, "a") + lines(3 * limit, "b");
      expect(await logOf(whole)).toBe(whole.trim());
      const log = await logOf(`${lines(20 * limit, "a")}Error: first\n${lines(20 * limit, "b")}`);
      expect(log.split("[… ")[0]).toBe(lines(limit, "a"));
      expect(log).toContain("lines left out …]\nError: first\n");
    },
  ],
  [
    "The end of a run's log",
    "48 K characters",
    "logTailLength",
    async (limit) =>
      expect((await logOf(lines(20 * limit, "a"))).split(" lines left out …]\n")[1]).toBe(lines(limit, "a").trim()),
  ],
  [
    "A line of a run's log",
    "4 K characters",
    "logLineLength",
    async (limit) => {
      const [at, over] = (await logOf(`${text(limit)}\n${text(100 * limit)}\n`)).split("\n");
      expect(at).toBe(text(limit));
      expect([over.length <= limit + 1, over.at(-1)]).toEqual([true, "…"]);
    },
  ],
  [
    "Folders that are searched for environment files, the nearest first",
    "500",
    "environmentFolders",
    (limit) => {
      const folders = Array.from({ length: limit }, (_, index) => [`${index}/.env`, `A_TOKEN=value-${index}-`]);
      const { mask } = secretMask({}, sandbox(Object.fromEntries(folders), { git: false }).cwd);
      // The checkout's own folder is the first.
      expect(folders.filter(([, line]) => mask(line.slice(8)).includes("masked"))).toHaveLength(limit - 1);
    },
  ],
  [
    "How long a run's log is kept",
    "30 days",
    null,
    async (limit) => {
      const { dev, pass } = await withHeldTask();
      const isPrunedAfter = async (minutes) => {
        pass(minutes);
        await dev.run({ task: "T-1", checks: ["build"] });
        return (await dev.show("run:1")).log_pruned;
      };
      expect([await isPrunedAfter(0), await isPrunedAfter(limit / 60_000), await isPrunedAfter(1)]).toEqual([
        false,
        false,
        true,
      ]);
    },
  ],
  [
    "Output and report files",
    "Any size",
    null,
    slow(async () => {
      // Each is far larger than the heap that the program is given.
      const flood = "yes 'a line of output that goes on for a while, as the lines of real logs do' | head -c 60000000";
      const report = `echo '<testsuite><testcase name="a"><system-out>'; ${flood}; echo '</system-out></testcase></testsuite>'`;
      const box = await started({
        "run.sh": `mkdir -p reports; ${flood}; { ${report}; } > reports/a.xml`,
        "vouch.toml": '[checks.tests]\nrun = "sh run.sh"\nreport = "reports/*.xml"\n',
      });
      expect(box.exec([process.execPath, "--max-old-space-size=40", CLI, "run"]).stdout).toContain("✓ tests  1 passed");
    }),
  ],
  [
    "Nesting of a report's XML",
    "100 levels",
    null,
    onReport((size) => "<testsuite>".repeat(size) + "</testsuite>".repeat(size)),
  ],
  [
    "An attribute's value in a report",
    "64 K characters",
    null,
    async (limit) => {
      const runOn = async (size) => {
        const { dev, box } = await withHeldTask({
          ...PROJECT,
          "vouch.toml": '[checks.build]\nrun = "cp tmp/given tmp/report.xml"\nreport = "tmp/report.xml"\n',
        });
        box.write("tmp/given", `<testsuite><testcase name="a" file="${text(size)}"/></testsuite>`);
        return (await dev.run({ checks: ["build"] })).runs[0];
      };
      expect(await runOn(limit)).toMatchObject({ outcome: "passed" });
      expect(JSON.stringify(await runOn(10 * limit))).toMatch(/Max buffer length/);
    },
  ],
  [
    "Attributes of a tag in a report",
    "100",
    null,
    onReport((size) => `<testsuite ${many(size, (index) => `a${index}=""`).join(" ")}/>`),
  ],
  [
    "Test names that are compared",
    "100,000",
    "testNames",
    (limit) => expect([limit, 2 * limit].map((size) => tallyOf(size).names.size)).toEqual([limit, limit]),
  ],
  [
    "Test names that are stored with a run",
    "1,000, failures first",
    "storedTestNames",
    (limit) => {
      expect(evidenceOf({ tally: tallyOf(limit) }).tests).toHaveLength(limit);
      const tally = tallyOf(10 * limit);
      tally.name("last", "failed");
      expect(evidenceOf({ tally }).tests).toMatchObject({ length: limit, 0: { name: "last" } });
    },
  ],
  [
    "A test file that is compared by its content",
    "2 MiB; any change to a larger one needs review",
    "comparedFileBytes",
    async (limit) => {
      const read = (size) =>
        textAt(new Map([["a.test.js", { size: () => size, read: () => Buffer.from(text(size)) }]]), "a.test.js");
      expect([(await read(limit)).text.length, await read(5 * limit)]).toEqual([limit, null]);
    },
  ],
  [
    "Concerns of a run",
    "50, the last standing for all the rest",
    "concerns",
    onOutput((size) => {
      const concerns = withinConcernLimit(many(size).map((path) => concern(path)));
      return [concerns.length, concerns.at(-1).message === `${size - 49} more changes to tests`];
    }),
  ],
  [
    "Lines on each side of a concern",
    "40",
    "concernLines",
    onOutput((size) => {
      const texts = forDisplay(concern("a.test.js", size), new SecretMask()).removed.map(({ text }) => text);
      return [texts.filter((line) => line === "x").length, texts.at(-1).endsWith("more lines")];
    }),
  ],
  [
    "Cautions of one kind",
    "10, the last standing for all the rest",
    "cautionsOfAKind",
    onOutput((size) => {
      const found = many(size).map((path) => ({ kind: "stub", path, line: 1, message: "A stub" }));
      const { cautions } = underPolicy({ env: {}, repository: {} }, { raise: [] }, found);
      return [cautions.length, cautions.at(-1).message.startsWith(`${size - 9} more places`)];
    }),
  ],
  [
    "Changed source files whose coverage is taken",
    "200; beyond that it is unknown",
    "coveredFiles",
    onCoverage((size) => many(size).map((name) => [`${name}.js`, "go();"])),
  ],
  [
    "Changed lines of code whose coverage is taken",
    "20,000; beyond that it is unknown",
    "coveredLines",
    onCoverage((size) => [["long.js", "go();\n".repeat(size)]]),
  ],
  [
    "Calls and loop rounds of a function while Node watches it",
    "1,000 in one process; its lines that have not run by then are unknown",
    "watchedEntries",
    slow(async (limit) => {
      const box = await started({ "vouch.toml": '[checks.tests]\nrun = "node --test"\n' });
      box.write("busy.js", "module.exports = (n) => {\n  if (n < 0)\n    return 1;\n};\n");
      const after = async (calls) => {
        box.write("busy.test.js", `for (let n = 0; n < ${calls}; n++) require("./busy.js")(n);\n`);
        return (await box.json("run")).runs[0].coverage.files[0];
      };
      expect(await after(limit)).toMatchObject({ missed: "3" });
      expect(await after(2 * limit)).toMatchObject({ ran: "1-2", unknown: "3" });
    }),
  ],
  [
    "Unapproved alterations that later bases are searched for",
    "the latest 1,000",
    "openAlterations",
    async (limit) => {
      const { dev } = await bareTeam();
      const concerns = many(limit + 1).map((path) => concern(path));
      await dev.call("record_alterations", {}, { base: null, checks: [{ check: "tests", concerns }] });
      const { items } = await dev.call("open_alterations", {});
      expect([items.length, items[0].path]).toEqual([limit, `n${limit}`]);
    },
  ],
  [
    "Other tasks whose stored verdict an approval updates",
    "the latest 1,000",
    "carriers",
    slow(async (limit) => {
      const { dev } = await bareTeam();
      const concerns = [concern("a.test.js")];
      await inTurn(limit + 1, async () => {
        const { id } = await dev.add("Carry", { checks: ["build"] });
        await dev.start(id);
        await dev.run(id, { concerns });
        await dev.done(id);
      });
      const { tasks } = await dev.call("approve_concerns", { subject: "topic" }, { concerns });
      expect([tasks.length, tasks[0], (await dev.status("T-1")).verdict]).toEqual([limit, "T-2", "verified"]);
    }),
  ],
  [
    "Runs among which `check` looks for a pass to reuse",
    "the latest 10,000",
    "reusableRuns",
    slow(async (limit) => {
      const { dev } = await bareTeam();
      const evidence = { command: "make", inputs: INPUTS, result: resultOf(), log: "", tests: [] };
      const record = (check) => dev.call("record_rerun", { check }, evidence);
      const found = async () =>
        (await dev.call("latest_run_on", { check: "build", declaration: "d1", source: "s1" })).run;
      await record("build");
      await inTurn(limit - 1, () => record("other"));
      expect((await found()).id).toBe("run:1");
      await record("other");
      expect(await found()).toBeNull();
    }),
  ],
  [
    "Handoffs that a landing considers",
    "the latest 2,000 that have not landed, and as many that have",
    "landingHandoffs",
    slow(async (limit) => {
      const { dev } = await bareTeam();
      const id = "a".repeat(40);
      const kept = { branch: null, base: id, snapshot: "s", commit: id, tree: id, omitted: [] };
      const code = { machine: "m", worktree: "w", ...kept, changes: [], changes_total: 0 };
      await inTurn(limit + 1, async () => {
        const { id: task } = await dev.add("Small");
        await dev.call("set_status", { task, status: "done", handoff_notes: "Done" }, { handoff: { code } });
      });
      const { subjects } = await dev.call("landing_plan", { branches: ["main"] });
      expect([subjects.length, subjects[0].task]).toEqual([limit, "T-2"]);
    }),
  ],
];

/** The worker's options are tried on its schema, since a run needs a real harness. */
const workerOption = (key) =>
  onInput((_, size) => parseInput(operations.run_worker, { [key]: size })[key], {
    open: () => ({ box: { has: () => false } }),
  });

async function promptOn({ box }) {
  const workspaces = openWorkspaces({ cwd: box.cwd, env: box.env });
  return promptFor(await workspaces.enter({ cwd: box.cwd }), "T-1", {
    feedback: null,
    merged: null,
    limits: null,
  }).finally(workspaces.close);
}

const link = (worker, tool_call) => worker.call("verify_check", { check: "smoke", tool_call });

export const AGENTS = [
  [
    "A hook's payload",
    "64 MiB",
    "hookPayloadBytes",
    slow(async (limit) => {
      const { box } = await withTask();
      const payload = JSON.stringify({
        hook_event_name: "SessionStart",
        session_id: "one",
        source: "startup",
        cwd: box.cwd,
      });
      const hook = (size) => box.exec([process.execPath, CLI, "hook", "claude"], { input: payload.padEnd(size) });
      expect(hook(limit)).toMatchObject({ status: 0, stderr: "" });
      const { status, stdout, stderr } = hook(2 * limit);
      expect([status === 2, stdout + stderr]).toEqual([false, expect.stringContaining("64 MiB")]);
    }),
  ],
  [
    "An MCP message",
    "16 MiB",
    null,
    slow(async (limit) => {
      const { box } = await withTask();
      const ping = (size) =>
        box.exec([process.execPath, CLI, "mcp"], {
          input: `${'{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(size - 1)}\n`,
        });
      expect(JSON.parse(ping(limit).stdout).id).toBe(1);
      expect(ping(2 * limit)).toMatchObject({ stdout: "", stderr: expect.stringContaining(`${limit}`) });
    }),
  ],
  [
    "A shell line that hooks parse",
    "100,000 characters; a longer one counts as a possible change",
    "shellLineLength",
    async (limit) => {
      const { worker } = await atWork(sandbox());
      const verdictAfter = async (size) => {
        const asked = { tool_name: "Bash", tool_input: { command: "sh check.sh".padEnd(size) } };
        await worker.useTool(asked, () => ({ tool_response: { stdout: "", stderr: "", interrupted: false } }));
        return worker.verdict();
      };
      expect([await verdictAfter(10 * limit), await verdictAfter(limit)]).toEqual(["unverified", "verified"]);
    },
  ],
  [
    "What hooks read of a prompt",
    "The first and last 4,000 characters",
    null,
    (limit) => {
      const [ban, filler] = ["\nDo not edit anything.\n", (size) => "\n".repeat(size)];
      expect(readRequest(`So.${filler(limit - ban.length - 3)}${ban}${filler(10 * limit)}So.`)).toBe("read-only");
      expect(readRequest(`So.${filler(10 * limit)}${ban}${filler(limit - ban.length - 3)}So.`)).toBe("read-only");
      expect(readRequest(`So.${filler(10 * limit)}${ban}${filler(10 * limit)}So.`)).not.toBe("read-only");
    },
  ],
  [
    "What hooks read of a last message",
    "The last 8,000 characters",
    null,
    (limit) =>
      expect([limit, 10 * limit].map((size) => readEnding("Done.".padEnd(size, "\n")))).toEqual(["done", "other"]),
  ],
  [
    "A file in which hooks see that an edit was undone",
    "250,000 bytes",
    "digestedBytes",
    async (limit) => {
      for (const size of [limit, limit + 1]) {
        const [box, text] = [sandbox(), "x".repeat(size)];
        box.write("src/price.js", text);
        const worker = agent(box);
        await worker.writes("src/price.js", "");
        await worker.writes("src/price.js", text);
        expect((await worker.says("Done.")) === null).toBe(size === limit);
      }
    },
  ],
  [
    "What a hook tells an agent at once",
    "1,900 bytes",
    "briefingBytes",
    async (limit) => {
      const checks = many(32, (index) => `check-${index}`.padEnd(40, "x"));
      const { worker, person } = await atWork(sandbox(), "claude", { title: "値".repeat(500), checks });
      await inTurn(9, () => person.call("send_message", { body: "値".repeat(limit), mentions: ["claude"] }));
      const briefing = await worker.begin("compact");
      expect(briefing).toMatch(/^Vouch: you hold T-1 .*\nNext: vouch run/s);
      expect(Buffer.byteLength(briefing)).toBeLessThanOrEqual(limit);
    },
  ],
  [
    "Reminders of missing proof between two prompts",
    "3",
    "proofReminders",
    async (limit) => {
      const { worker } = await atWork(sandbox());
      for (const prompt of ["Begin", "Continue"]) {
        await worker.hears(prompt);
        let reminders = 0;
        await inTurn(2 * limit, async (turn) => {
          await worker.writes("src/price.js", `// ${prompt} ${turn}\n`);
          if (await worker.says("I fixed the discount, and all tests pass.")) reminders++;
        });
        expect(reminders).toBe(limit);
      }
    },
  ],
  [
    "Shell calls of a session that can be linked to a check",
    "The last 40",
    "linkableCalls",
    slow(async (limit) => {
      const { worker } = await atWork(sandbox(), "claude", { checks: ["smoke"] });
      const calls = [];
      await inTurn(2 * limit, async (index) => {
        await worker.runs(`sh check.sh ${index}`);
        calls.push(worker.lastCall);
      });
      await expect(link(worker, calls[limit - 1])).rejects.toMatchObject({
        code: "not_proof",
        hint: expect.stringContaining("vouch run"),
      });
      expect((await link(worker, calls[limit])).passed).toBe(true);
    }),
  ],
  [
    "Output that is kept of such a call",
    "1 MiB; a longer one is not kept, so its tests cannot be counted",
    "keptOutputBytes",
    slow(async (limit) => {
      const linked = async (size) => {
        const { worker, person, box } = await atWork(sandbox(), "claude", { checks: ["smoke"] });
        box.write("tmp/output", lines(size, "a"));
        await worker.runs("sh check.sh", {
          tool_response: { stdout: "", persistedOutputPath: box.path("tmp/output") },
        });
        await link(worker, worker.lastCall);
        return person.call("read", { id: "run:1", full: true });
      };
      expect((await linked(limit)).log).toContain("aaa");
      expect((await linked(3 * limit)).log).toBe("");
    }),
  ],
  [
    "A harness's settings file",
    "1 MiB, in UTF-8",
    "inputFileBytes",
    onInput(
      async ({ dev, box }, size) => {
        box.write(".gemini/settings.json", `{"own":"${text(size - 10)}"}`);
        await dev.call("setup_harness", { harness: "gemini" });
        return JSON.parse(box.read(".gemini/settings.json")).own.length + 10;
      },
      { named: /1 MiB/ },
    ),
  ],
  ["A worker's jobs", "32", "workerJobs", workerOption("jobs")],
  ["A worker's retries", "20", "workerRetries", workerOption("retries")],
  [
    "A worker's attempt",
    "24 hours",
    "timeoutMs",
    async (limit) => {
      const parse = (size) => parseInput(operations.run_worker, { timeout: `${size}ms` }).timeout;
      expect(parse(limit)).toBe(`${limit}ms`);
      expect(() => parse(10 * limit)).toThrow("24h");
    },
  ],
  ["Tasks of a worker's run", "10,000", "pageItems", workerOption("max_tasks")],
  [
    "What a worker's prompt quotes of one text",
    "20,000 characters",
    "promptQuoteLength",
    onOutput(async (size) => {
      const shop = await withTask();
      await shop.dev.edit("T-1", { description: text(size) });
      const [quoted] = /x{100,}…?/.exec(await promptOn(shop));
      return [quoted.length, quoted.endsWith("…")];
    }),
  ],
  [
    "What it quotes of the story and of the journal",
    "The last 20 entries of each",
    null,
    slow(async (limit) => {
      const shop = await withTask();
      await inTurn(2 * limit, (revision) =>
        shop.dev.call("work_journal", { task: "T-1", revision, entry: { text: "Journal." } }),
      );
      await inTurn(2 * limit, () => shop.dev.note("Story.", { task: "T-1" }));
      const prompt = await promptOn(shop);
      expect([prompt.match(/Journal\./g).length, prompt.match(/Story\./g).length]).toEqual([limit, limit]);
    }),
  ],
];
