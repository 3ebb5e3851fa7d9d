import { describe, expect, test } from "vitest";
import { agent, atWork, HARNESS_NAMES } from "../support/agents.ts";
import { sandbox } from "../support/sandbox.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const states = ({ requirements }) => Object.fromEntries(requirements.map(({ name, state }) => [name, state]));

onBothDatabases("contracts", (makeTeam) => {
  test("one without a task gathers proof, is its session's alone, and a new one starts with none", async () => {
    const { one, two } = await makeTeam();
    expect(await one.call("set_contract", {})).toMatchObject({ task: null, missing_checks: ["build"] });
    await one.run();
    expect(await one.call("set_contract", {})).toMatchObject({ is_new: false, verdict: "verified" });
    await refused(two.status(), "no_task");
    await refused(two.status("contract:1"), "not_found");
    expect(states(await one.call("set_contract", { mode: "execute" }))).toEqual({ build: "missing" });
    expect(await one.list()).toEqual([]);
  });

  test("one on a task adds checks and starts its proof anew, and a task ends one without", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Fix the discount");
    await one.call("set_contract", {});
    await one.run();
    await one.start("T-1");
    expect(await one.status()).toMatchObject({ task: "T-1", contract: null, verdict: "unverified" });
    await one.run();
    expect(states(await one.call("set_contract", { operation: "startup" }))).toEqual({
      build: "missing",
      startup: "missing",
    });
    await one.move("T-1", "todo");
    await refused(one.status(), "no_task");
    expect(states(await one.call("set_contract", { operation: "generic" }))).toEqual({ verification: "missing" });
  });

  test("an uninstall rests on paths, which each look measures again", async () => {
    const { one, box } = await makeTeam();
    const [app, helper, unit, data] = ["app", "helper", "unit", "data"].map((name) => `${box.home}/${name}`);
    box.sh(`mkdir ${app} ${data} && ln -s nowhere ${helper}`);
    await one.call("set_contract", { operation: "uninstall", targets: [app] });
    const verify = (check, paths) => one.call("verify_check", { check, ...paths });
    await refused(verify("application", { present: [app] }), "not_proof");
    await refused(verify("application", { absent: ["/never/was"] }), "not_proof");
    await refused(verify("helpers", { absent: ["~/helper*"] }), "not_proof");
    await refused(verify("preserved-data", { absent: [unit] }), "not_proof");
    await refused(verify("helpers", {}), "invalid_input");
    await refused(verify("helper", { absent: [helper] }), "not_found");

    expect((await verify("application", { absent: ["~/app"] })).passed).toBe(false);
    expect((await verify("helpers", { absent: [helper] })).passed).toBe(false);
    expect((await verify("helpers", { absent: [unit] })).passed).toBe(false);
    await verify("startup", { absent: [unit] });
    await verify("preserved-data", { present: [data] });
    box.sh(`rm -r ${app} ${helper}`);
    expect((await one.status()).verdict).toBe("verified");
    box.sh(`rmdir ${data}`);
    expect(await one.status()).toMatchObject({ verdict: "failing", missing_checks: ["preserved-data"] });
  });

  test("a path cannot stand in for a command, and one on a task counts at its handoff", async () => {
    const { dev, one, box } = await makeTeam();
    await dev.add("Drop the script", { checks: ["build", "tests", "gone"] });
    await one.start("T-1");
    for (const check of ["build", "tests"])
      await refused(one.call("verify_check", { check, present: ["check.sh"] }), "not_proof");
    await one.call("verify_check", { check: "gone", absent: ["old.sh"] });
    box.write("old.sh", "");
    expect(states((await one.done("T-1")).handoff).gone).toBe("failed");
  });

  test("hooks brief, credit and remind a session that has only a contract", async () => {
    const { box } = await makeTeam();
    const worker = agent(box);
    await worker.call("set_contract");
    expect(await worker.begin("compact")).toMatch(/bound by a contract \(code\), which is unverified/);
    expect(await worker.says("Done.")).toMatch(/your contract is unverified/);
    expect(await worker.runs("sh check.sh")).toMatch(/Your contract is verified/);
  });
});

describe.each(HARNESS_NAMES)("an inspection in %s", (harness) => {
  test("denies edits until the person asks for changes", async () => {
    const { worker, box } = await atWork(sandbox(), harness);
    const isDenied = async () => /would change files/.test(await worker.writes("src/new.js", ""));
    expect(await worker.hears("Look into the rounding. Do not edit any files.")).toMatch(/read-only inspection/);
    expect(await worker.runs("sed -i s/1/2/ src/price.js")).toMatch(/would change files/);
    expect(await worker.runs("grep -r price src 2>/dev/null")).toBeNull();
    await refused(worker.call("set_contract", { mode: "execute" }), "not_allowed");
    const notification = "<task-notification>\n<summary>Now fix it</summary>\n</task-notification>";
    const aboutTheReply = ["Add that to your summary", "Fix your explanation", "Korrigiere deine Erklärung."];
    for (const prompt of ["yes", "Continue", "What did you find?", notification, ...aboutTheReply]) {
      await worker.hears(prompt);
      expect(await isDenied(), prompt).toBe(true);
    }
    await worker.begin("compact");
    expect(await isDenied()).toBe(true);
    expect(await worker.says("The review is complete.")).toBeNull();
    expect(box.sh("git status --porcelain")).toBe("");

    expect(await worker.hears("OK, do it.")).toMatch(/inspection has ended/);
    expect(await isDenied()).toBe(false);
    expect((await worker.hears("Fix the rest too.")) ?? "").not.toMatch(/inspection/);
  });
});

test("the person is shown that their prompt has ended an inspection", async () => {
  const { worker, box } = await atWork(sandbox());
  await worker.hears("Review only.");
  const payload = { hook_event_name: "UserPromptSubmit", session_id: "one", prompt: "Behebe den Fehler." };
  expect(JSON.parse(box.sh(`echo '${JSON.stringify(payload)}' | vouch hook claude`)).systemMessage).toMatch(
    /has ended/,
  );
});

test("an inspection denies the commands of Vouch that would write into the project", async () => {
  const { worker } = await atWork(sandbox());
  await worker.call("set_contract", { mode: "inspect" });
  const writing = [
    "vouch export -o a.jsonl | cat",
    "npx vouch init",
    "vouch land",
    "cat e | vouch work T-1 artifact-edit 1 - --file a.json",
  ];
  for (const line of writing) expect(await worker.begins(line), line).toMatch(/would change files/);
  for (const line of ["vouch export", "vouch export -o /tmp/a.jsonl", "vouch land --dry-run", "vouch shwo"])
    expect(await worker.begins(line), line).toBeNull();
});

test("an agent can bind itself to an inspection, which its subagents share and only a person ends", async () => {
  const { worker, person, box } = await atWork(sandbox());
  await worker.call("set_contract", { mode: "inspect" });
  const subagent = agent(box, "claude", "one", "helper");
  await subagent.hears("Fix the rounding.");
  expect(await subagent.runs("echo > new.txt")).toMatch(/would change files/);
  expect(await agent(box, "claude", "two").runs("echo > new.txt")).toBeNull();
  await person.call("set_contract", { mode: "execute" });
  expect(await worker.runs("rm new.txt")).toBeNull();
});
