// Runs the steps of action.yml as GitHub's runner does, and reads their output as it does.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { PROJECT_ROOT } from "../support/sandbox.ts";

const ACTION = load(readFileSync(join(PROJECT_ROOT, "action.yml"), "utf8"));

/** `box` is in the workspace, and has the job's variables. The step `build` is left to the project's own build. */
export async function runAction(box, given, token) {
  const temporary = mkdtempSync(join(box.home, "runner-"));
  const context = { github: { token }, inputs: {}, steps: {} };
  const expand = (text) =>
    text.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => path.split(".").reduce((node, key) => node?.[key], context) ?? "");
  for (const [name, input] of Object.entries(ACTION.inputs))
    context.inputs[name] = given[name] ?? expand(input.default);

  const job = { status: 0, log: "", summary: "" };
  for (const { id, run, env = {} } of ACTION.runs.steps.filter(({ id }) => id !== "build")) {
    const files = { GITHUB_OUTPUT: join(temporary, `${id}.out`), GITHUB_STEP_SUMMARY: join(temporary, `${id}.md`) };
    for (const path of Object.values(files)) writeFileSync(path, "");
    const own = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)]));
    const step = box.with({ GITHUB_ACTION_PATH: PROJECT_ROOT, ...box.env, RUNNER_TEMP: temporary, ...files, ...own });
    const { status, stdout, stderr } = await step.spawn(["bash", "-e", "-o", "pipefail", "-c", expand(run)]).ended;
    const written = box.read(files.GITHUB_OUTPUT).matchAll(/^(.+)<<(.+)\n([\s\S]*?)\n\2$/gm);
    context.steps[id] = { outputs: Object.fromEntries([...written].map(([, name, , value]) => [name, value])) };
    job.log += stdout + stderr;
    job.summary += box.read(files.GITHUB_STEP_SUMMARY);
    job.status = status;
    if (status !== 0) break;
  }
  const outputs = Object.fromEntries(Object.entries(ACTION.outputs).map(([name, { value }]) => [name, expand(value)]));
  return { ...job, outputs, commands: commandsIn(job.log) };
}

/** The commands that the runner would obey, in its present form or its older one. */
function commandsIn(log) {
  const commands = [];
  let resume = null;
  for (const line of log.split(/\r\n?|\n/)) {
    const [, name, list, text] =
      /^\s*::([^\s:]+) ?(.*?)::(.*)$/.exec(line) ?? /##\[([^\s\]]+)(.*?)\](.*)/.exec(line) ?? [];
    if (resume) resume = name === resume ? null : resume;
    else if (name === "stop-commands") resume = text;
    else if (name) {
      const properties = list ? list.split(",").map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent)) : [];
      commands.push({ name, ...Object.fromEntries(properties), text: decodeURIComponent(text) });
    }
  }
  return commands;
}
