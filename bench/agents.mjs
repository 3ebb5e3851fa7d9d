import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { compare, timeInTurns } from "./measure.mjs";
import { CLI } from "./project.mjs";
import { projectWithTasks, TASKS } from "./tasks.mjs";

const SESSION = "bench";
const [WARM_UPS, CALLS] = [50, 500];
const MCP_TARGET = 0.25;

export function hookSubjects(project) {
  const { cwd, env } = project;
  const payload = (hook_event_name, more) => JSON.stringify({ session_id: SESSION, cwd, hook_event_name, ...more });
  const hook = (label, input, more) =>
    project.vouchSubject(label, ["hook", "claude"], { input, prints: /^$/, maxRatio: 1.6, ...more });
  const call = (tool_name, tool_input) => ({
    tool_name,
    tool_input,
    tool_use_id: "call",
    tool_response: { stdout: "" },
  });
  const edit = call("Edit", { file_path: `${cwd}/src/case2.js` });
  const [search, script, check] = ["grep -rn value src | head", "node seed.js", "node -e 0"].map((command) =>
    call("Bash", { command }),
  );
  const prime = (input) => execFileSync(process.execPath, [project.cli, "hook", "claude"], { cwd, env, input });
  const beginCheck = payload("PreToolUse", check);
  const [parses, measures] = [{ maxRatio: 2.2 }, { maxRatio: undefined }];
  return [
    hook("before a read", payload("PreToolUse", call("Read", edit.tool_input))),
    hook("before an edit", payload("PreToolUse", edit)),
    hook("after an edit", payload("PostToolUse", edit)),
    hook("before a shell line", payload("PreToolUse", search), parses),
    hook("after a shell line", payload("PostToolUse", search), parses),
    hook("before an unknown program", payload("PreToolUse", script), {
      ...parses,
      prepare: () => prime(payload("PreToolUse", script)),
    }),
    hook("the same, just after a ledger write", payload("PreToolUse", script), {
      ...measures,
      prepare: () => project.vouch("note", "Seeding.", "--task", "T-1"),
    }),
    hook("at a prompt", payload("UserPromptSubmit", { prompt: "Fix the next case." })),
    hook("at a stop", payload("Stop", { last_assistant_message: "Which of the two do you want?" })),
    hook("at a start (snapshot)", payload("SessionStart", { source: "resume" }), { ...measures, prints: /you hold/ }),
    hook("before a check (snapshot)", beginCheck, measures),
    hook("after a check (snapshot)", payload("PostToolUse", check), {
      ...measures,
      prints: /build passed/,
      prepare: () => prime(beginCheck),
    }),
    hook("at a completion claim (snapshot)", payload("Stop", { last_assistant_message: "It is done." }), measures),
  ];
}

const READS = [
  ["read", (index) => ({ id: `T-${1000 + ((index * 37) % 9000)}` })],
  ["ready_tasks", () => ({})],
  ["list_tasks", () => ({})],
  ["search", (index) => ({ q: `case ${1 + index}` })],
  ["catch_up", () => ({})],
];

/** Each call is timed from a client in another process, so that the protocol's cost is in it. */
async function benchServer({ cwd, env }, floor) {
  const client = new Client({ name: "claude-code", version: "1" });
  const server = {
    command: process.execPath,
    args: [CLI, "mcp"],
    cwd,
    env: { ...env, CLAUDE_CODE_SESSION_ID: SESSION },
  };
  await client.connect(new StdioClientTransport(server));
  const [floorMs] = timeInTurns([floor]);
  console.log(`\nWarm MCP reads, 95th percentile of ${CALLS}, against node -e 0 at ${floorMs.toFixed(1)} ms`);
  let areMet = true;
  for (const [name, inputOf] of READS) {
    const times = [];
    for (let index = 0; index < WARM_UPS + CALLS; index++) {
      const began = performance.now();
      const { isError, content } = await client.callTool({ name, arguments: inputOf(index) });
      if (isError) throw new Error(`${name} was refused: ${content[0].text}`);
      if (index >= WARM_UPS) times.push(performance.now() - began);
    }
    const ms = times.sort((a, b) => a - b)[Math.ceil(CALLS * 0.95) - 1];
    const isMet = ms / floorMs <= MCP_TARGET;
    const figures = [`${ms.toFixed(1)} ms`, `${(ms / floorMs).toFixed(2)}×`].map((figure) => figure.padStart(10));
    console.log(`  ${name.padEnd(42)}${figures.join("")}   ${isMet ? "meets" : "MISSES"} ${MCP_TARGET}×`);
    areMet &&= isMet;
  }
  await client.close();
  return areMet;
}

/** From the first definition on, the hook before each call asks the ledger. */
function confinedSubject(project) {
  const terms = 'purpose = "Look"\ntools = ["tool:Read"]\nacceptance = ["build"]';
  project.write("look.md", `\`\`\`platform task look\n${terms}\n\`\`\`\n`);
  project.vouch("definition", "propose", "look.md");
  project.vouch("definition", "verify", "look");
  project.vouch("config", "set", "grants.tools.claude", "Read");
  const { id } = JSON.parse(project.vouch("add", "Look", "--definition", "look", "--json"));
  project.vouch("start", id, "--agent", "claude", "--session", SESSION);
  return { ...hookSubjects(project)[0], maxRatio: undefined };
}

let withAgent;

/** Has the hooks' session take one of the project's tasks. */
export function withTaskHeld(project) {
  project.vouch("next", "--agent", "claude", "--session", SESSION);
  return project;
}

async function projectWithAgent(scratch) {
  withAgent ??= withTaskHeld(await projectWithTasks(scratch));
  return withAgent;
}

export async function benchAgents(scratch) {
  const project = await projectWithAgent(scratch);
  const floor = project.subject("node -e 0", [process.execPath, "-e", "0"]);
  const title = `Hooks of an agent that holds one of ${TASKS.toLocaleString("en")} tasks`;
  const areHooksQuick = compare(title, [floor, ...hookSubjects(project)], scratch);
  const isServerQuick = await benchServer(project, floor);
  compare("The same agent, under a definition", [floor, confinedSubject(project)], scratch);
  return areHooksQuick && isServerQuick;
}
