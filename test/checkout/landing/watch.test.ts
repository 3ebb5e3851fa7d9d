import { expect, onTestFinished, test } from "vitest";
import { openVouch } from "../../../src/index.ts";
import { shopToLand } from "../../support/landing.ts";
import { serve } from "../../support/server.ts";
import { refused } from "../../support/team.ts";

test("a landing that watches takes what the board asks for, and says why one has to wait", {
  tags: "slow",
}, async () => {
  const { box, finish, files } = await shopToLand();
  const holder = await finish({ "src/a": "a\n" });
  await finish({ "src/b": "b\n" });
  await finish({ "src/unproved": "u\n" }, { runs: false });
  await finish({ "src/c": "c\n" }, { from: "t-3", add: ["--after", "T-3"] });
  const vouch = openVouch({ cwd: box.cwd, env: box.env });
  onTestFinished(vouch.close);
  const server = await serve({ box, clock: Date.now, dev: vouch });
  const board = server.overHttp(await server.token("dev", { person: true }));

  await refused(board.call("request_landing", { task: "T-3" }), "proof_required");
  await refused(board.call("request_landing", { task: "T-1", if_key: "0123456789ab" }), "conflict");
  expect((await board.call("request_landing", { task: "T-1" })).handoff.landing_asked_by).toBe("dev");
  expect(await holder.vouch("catch-up")).toMatch(/dev asks for T-1 to be landed\.\s+vouch land T-1/);

  const [stop, said] = [new AbortController(), []];
  const onProgress = ({ type, message }) => type === "worked" && said.push(message);
  const watching = vouch.call("land", { watch: true }, { signal: stop.signal, onProgress });
  const hears = (text) => expect.poll(() => said.join("\n"), { timeout: 60_000 }).toContain(text);
  await hears("T-1: it has landed on main.");
  await board.call("request_landing", { task: "T-4" });
  await hears("T-4: it ");
  stop.abort();

  expect(await watching).toMatchObject({ landed: ["T-1"], refused: [] });
  expect(files()).toEqual(["checks/sound", "src/a", "src/lines"]);
  expect(await holder.vouch("catch-up")).not.toContain("to be landed");
  expect(await box.vouch("catch-up")).toMatch(/T-4 has not landed: it .*T-3/);
  expect((await board.show("T-4")).handoff.landing_asked_by).toBeNull();
  expect(await board.find("is:landed")).toEqual(["T-1"]);
});
