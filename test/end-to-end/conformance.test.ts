import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PROJECT_ROOT, sandbox } from "../support/sandbox.ts";
import { proxyTo, serveFrom } from "../support/server.ts";

const SUITE = `${PROJECT_ROOT}test/end-to-end/programs/node_modules/@modelcontextprotocol/conformance/dist/index.js`;

/**
 * The scenarios for a server that has only tools of its own. The others call the suite's example tools, or need prompts,
 * resources, logging, tasks or sessions. So do the checks that are listed here.
 */
const APPLICABLE = {
  "server-initialize": [],
  ping: [],
  "tools-list": [],
  "dns-rebinding-protection": [],
  "http-header-validation": [],
  "server-stateless": ["sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400"],
  caching: ["prompts-list", "resources-list", "resources-templates-list"].map(
    (list) => `sep-2549-${list}-caching-hints`,
  ),
};

test.each(Object.entries(APPLICABLE))("MCP conformance: %s", async (scenario, inapplicable) => {
  const box = sandbox();
  box.built.vouch("init");
  const { token } = box.built.json("token", "create", "suite");
  // The suite cannot send a token.
  const url = await proxyTo((await serveFrom(box)).url, (incoming) => {
    incoming.headers.authorization = `Bearer ${token}`;
  });
  const node = [process.execPath, "--import", `${PROJECT_ROOT}test/end-to-end/on-node-20.mjs`];
  const { stderr } = await box.spawn([
    ...node,
    SUITE,
    "server",
    "--url",
    `${url}/mcp`,
    "--scenario",
    scenario,
    "-o",
    "out",
  ]).ended;

  const checks = globSync("out/*/checks.json", { cwd: box.cwd }).flatMap((file) => JSON.parse(box.read(file)));
  const withStatus = (wanted) => checks.filter(({ status }) => status === wanted).map(({ id }) => id);
  expect(withStatus("SUCCESS").length, stderr).toBeGreaterThan(1);
  expect(withStatus("FAILURE")).toEqual(inapplicable);
});
