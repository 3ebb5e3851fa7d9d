import { expect, test } from "vitest";
import { findCheckout } from "../../src/checkout/repository/repository.ts";
import { addressOf, readConnection } from "../../src/checkout/workspace/connection.ts";
import { expectRefusal, PROJECT, sandbox, started } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";

const exposed = async (box) =>
  (await box.json("doctor")).findings
    .filter(({ area }) => area === "secrets")
    .map(({ message }) => message.replace(/.*could read /, "").replace(box.home, "~"));

test("neither a check nor an agent gets the person's key, and doctor says where it lies", async () => {
  const box = await started({ ...PROJECT, "check.sh": 'test -z "$VOUCH_SIGNING_KEY$VOUCH_TOKEN"\n' });
  const keyed = box.with({ VOUCH_SIGNING_KEY: "dummy-key" });
  await keyed.with({ VOUCH_TOKEN: "dummy-token" }).vouch("run");
  await box.vouch("done", "-m", "Done");
  expect(await exposed(box)).toEqual([]);
  await box.vouch("attest", "T-1");
  expectRefusal(await box.with({ CLAUDECODE: "1" }).run("attest", "T-1"), /agent may not sign/, /--key/);
  expect(await exposed(keyed)).toEqual([
    "your signing key in ~/.config/vouch/signing-key.pem.",
    "your signing key in VOUCH_SIGNING_KEY, if it is started from this shell.",
  ]);
});

test("an agent in a person's clone is not given their token, and doctor says where that lies", {
  tags: ["slow"],
}, async () => {
  const [home, box] = [sandbox(), sandbox()];
  await home.vouch("add", "One");
  const [{ url }, { token }] = [await serveFrom(home), await home.json("token", "create", "dev", "--person")];
  await box.vouch("connect", url, "--token", token);
  expect((await addressOf(readConnection(findCheckout(box.cwd)), {}, "agent")).token).not.toContain(token);
  expect(await box.with({ CLAUDECODE: "1" }).json("whoami")).toMatchObject({ name: "dev/agent" });

  const inFile = "a person's token in ~/shop/.git/vouch/connection.json.";
  const builder = await home.json("token", "create", "builder");
  expect(await exposed(box.with({ VOUCH_TOKEN: builder.token }))).toEqual([inFile]);
  expect(await exposed(box.with({ VOUCH_TOKEN: token }))).toEqual([inFile, expect.stringContaining("VOUCH_TOKEN")]);
});
