import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, inject } from "vitest";
import { version } from "../../package.json";
import { commitAll, newHome } from "./templates.ts";

export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** The words before a command that make root heed the rights of files. */
export const UNPRIVILEGED =
  process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];

export const CLI = join(PROJECT_ROOT, "dist", "vouch.cjs");

/** One quick check, which fails while the ignored file tmp/outage exists or the source says "bug". */
export const PROJECT = {
  ".gitignore": "tmp/\n",
  "vouch.toml": '[checks.build]\nrun = "sh check.sh"\n',
  "check.sh": "test ! -e tmp/outage && ! grep -r bug src\n",
  "src/price.js": "export const price = 1;\n",
};

/** A folder to work in, with a home of its own and nothing of this machine's environment but PATH. */
export function sandbox(files = PROJECT, { git = true, env = {} } = {}) {
  const home = newHome(CLI);
  const box = inFolder(join(home, "shop"), {
    PATH: [join(home, "bin"), join(inject("scratch"), "no-harness"), process.env.PATH].join(delimiter),
    HOME: home,
    XDG_CACHE_HOME: join(inject("scratch"), "cache"),
    LANG: "C.UTF-8",
    TZ: "UTC",
    ...inject("toolchains"),
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_update_notifier: "false",
    ...env,
  });
  if (!git) rmSync(box.path(".git"), { recursive: true });
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  if (git) commitAll(box, JSON.stringify([files, Object.entries(env).filter(([name]) => name.startsWith("GIT_"))]));
  return box;
}

function inFolder(cwd, env) {
  const box = {
    cwd,
    env,
    home: env.HOME,
    at: (folder) => inFolder(resolve(cwd, folder), env),
    with: (more) => inFolder(cwd, { ...env, ...more }),
    path: (path) => resolve(cwd, path),
    read: (path) => readFileSync(box.path(path), "utf8"),
    has: (path) => existsSync(box.path(path)),
    write(path, text) {
      mkdirSync(dirname(box.path(path)), { recursive: true });
      writeFileSync(box.path(path), text);
    },
    exec: ([program, ...args], options) =>
      spawnSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: 1 << 26, ...options }),
    sh: (line) => succeeded(box.exec(["sh", "-c", line])),
    /** Runs a command line of Vouch's in this process, whatever comes of it. */
    run: (...args) => runInProcess(cwd, env, args),
    vouch: async (...args) => succeeded(await box.run(...args)),
    json: async (...args) => JSON.parse((await box.run("--json", ...args)).stdout),
    /** The same three through the built program, for a test of the process, its standard input or the build. */
    built: {
      run: (...args) => box.exec([process.execPath, CLI, ...args]),
      vouch: (...args) => succeeded(box.built.run(...args)),
      json: (...args) => JSON.parse(box.built.run("--json", ...args).stdout),
    },
    /** Starts a process and goes on. */
    spawn([program, ...args], timeout = 150_000) {
      // A test that times out must leave nothing running.
      const child = spawn(program, args, { cwd, env, timeout });
      const output = { stdout: "", stderr: "" };
      for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (output[stream] += chunk));
      return { child, output, ended: once(child, "close").then(([status]) => ({ status, ...output })) };
    },
    start: (...args) => box.spawn([process.execPath, CLI, ...args]),
    /** Adds a linked worktree beside this one. */
    worktree(name) {
      box.sh(`git worktree add -q ../${name}`);
      return box.at(`../${name}`);
    },
  };
  return box;
}

async function runInProcess(cwd, env, args) {
  const { main } = await import("../../src/cli/cli.ts");
  const printed = { 1: [], 2: [] };
  const stdio = {
    read: () => "",
    print: (fd, text) => printed[fd].push(Buffer.from(text)) > 0,
    isTerminal: () => false,
    onInterrupt() {},
  };
  const status = await main({ args, cwd, env, stdio, version, self: [process.execPath, CLI] });
  return { status, stdout: Buffer.concat(printed[1]).toString(), stderr: Buffer.concat(printed[2]).toString() };
}

function succeeded({ status, stdout, stderr, error }) {
  if (status !== 0) throw new Error(`Exit status ${status}: ${error ?? ""}${stderr}${stdout}`);
  return stdout;
}

/** A sandbox in which the person holds T-1. */
export async function started(files = PROJECT, ...addFlags) {
  const box = sandbox(files);
  await box.vouch("add", "Fix the discount", ...addFlags);
  await box.vouch("start", "T-1");
  return box;
}

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 3000) throw new Error(`Never came true: ${condition}`);
    await sleep(10);
  }
}

/** Asserts a refusal as the design has it: status 2, one message, one hint, and no stack trace. */
export function expectRefusal({ status, stdout, stderr }, message, hint = /./) {
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/^error: .+\nhint: .+\n$/),
  });
  expect(stderr.split("\n")[0]).toMatch(message);
  expect(stderr.split("\n")[1]).toMatch(hint);
}
