/** @module-tag slow */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openVouch } from "../../src/index.ts";
import { expectRefusal, PROJECT, PROJECT_ROOT, started } from "../support/sandbox.ts";
import { amount, dice } from "../support/soak.ts";
import { onBothDatabases } from "../support/team.ts";

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.runIf(canMount)(
  "as a disk fills, each command either happens or says that there is no room",
  { timeout: 3_600_000 },
  async () => {
    const box = await started();
    const free = amount(
      [0, 60, 130],
      [...Array(40).keys()].map((step) => step * 8),
    );
    box.write(
      "../fill.sh",
      `mkdir ../disk && mount -t tmpfs -o size=8m none ../disk && cd ../disk || exit
    for kib in ${free.join(" ")}; do
      rm -rf filler shop && cp -a ../shop . && cd shop && echo "// $kib" >> src/price.js && vouch start T-1 >/dev/null
      cat /dev/zero > ../filler 2>/dev/null; truncate -s -\${kib}K ../filler
      vouch add Second --json; vouch run --json; vouch done -m Finished --json
      rm ../filler
      vouch list --all --json; vouch add Third --json; cd ..
    done`,
    );
    const replies = box.sh("unshare -rm sh ../fill.sh").trim().split("\n").map(JSON.parse);
    expect(replies).toHaveLength(5 * free.length);
    const errors = replies.flatMap(({ error }) => error ?? []);
    expect(errors.length).toBeGreaterThan(0);
    expect(errors.filter(({ code }) => code !== "disk_full")).toEqual([]);
    while (replies.length > 0) {
      const [added, ran, done, { items }, next] = replies.splice(0, 5);
      expect(items.map(({ status }) => status)).toEqual([
        done.error ? "doing" : "done",
        ...(added.error ? [] : ["todo"]),
      ]);
      if (!done.error && !ran.error) expect(done.verdict).toBe("verified");
      expect(next.id).toBe(`T-${items.length + 1}`);
    }
  },
);

test.runIf(process.platform === "linux")(
  "where the file system cannot share memory, it says so and harms nothing",
  async () => {
    const box = await started();
    box.sh(`cc -shared -fPIC -o ../shim.so ${PROJECT_ROOT}/test/fixtures/no-shared-memory.c`);
    const shimmed = box.with({ LD_PRELOAD: box.path("../shim.so") });
    for (const line of [["add", "Second"], ["list"]])
      expectRefusal(shimmed.built.run(...line), /file system/, /VOUCH_URL/);
    expect((await box.json("add", "Second")).id).toBe("T-2");
  },
);

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test("whatever happens to the caches beside the ledger, the verdict stays true", { timeout: 3_600_000 }, async () => {
  const box = await started({ ...PROJECT, "vouch.toml": `space = "main"\n${PROJECT["vouch.toml"]}` });
  const { below, pick } = dice();
  // Files are cached only once they are two seconds old.
  box.sh("sleep 2.1");
  await box.vouch("run");
  const caches = filesUnder(box.path(".git/vouch")).filter((path) => !/ledger\.db|\/content\//.test(path));
  expect(caches.length).toBeGreaterThan(2);
  const kept = caches.map((path) => readFileSync(path));
  const damages = [
    (bytes) => bytes.subarray(0, below(bytes.length)),
    (bytes) => Buffer.alloc(bytes.length),
    (bytes, at = below(bytes.length)) => Buffer.from(bytes).fill(bytes[at] ^ (1 << below(8)), at, at + 1),
    () => pick(["null", "[]", "{}"]),
  ];
  const vouch = openVouch({ cwd: box.cwd, env: box.env });
  for (let round = 0; round < amount(20, 500); round++) {
    // Untouched at first, so that the kept snapshot could be reused whole.
    const isUntouched = round < amount(10, 250);
    const isEdited = !isUntouched && round % 2 === 1;
    if (!isUntouched) box.write("src/price.js", isEdited ? "edited" : PROJECT["src/price.js"]);
    for (const [index, path] of caches.entries()) writeFileSync(path, pick(damages)(kept[index]));
    expect((await vouch.call("task_status", {})).verdict).toBe(isEdited ? "unverified" : "verified");
  }
  await vouch.close();
});

test("a ledger with a ruined page is named as damaged, or still read", { timeout: 3_600_000 }, async () => {
  const box = await started();
  const file = box.path(".git/vouch/ledger.db");
  const whole = readFileSync(file);
  const pages = whole.length / 4096;
  const outcomes = new Set();
  for (let page = 0; page < pages; page += amount(5, 1)) {
    writeFileSync(file, Buffer.from(whole).fill(0x5a, page * 4096, (page + 1) * 4096));
    const vouch = openVouch({ cwd: box.cwd, env: box.env });
    for (const [name, input] of [["list_tasks"], ["search", { q: "discount" }], ["create_task", { title: "Second" }]])
      outcomes.add(
        await vouch.call(name, input).then(
          () => "answered",
          ({ code, message }) => (code === "internal" ? message : code),
        ),
      );
    await vouch.close();
  }
  expect([...outcomes].sort()).toEqual(["answered", "ledger_damaged"]);
});

test("output that nobody reads is no failure, and output that is lost is one", async () => {
  const box = await started();
  const closed = "mkfifo ../pipe; (exec 3<../pipe) & exec 4>../pipe; wait; rm ../pipe;";
  for (const line of ["add Second", "run", "export", "done -m Finished --json"])
    expect(box.exec(["sh", "-c", `${closed} vouch ${line} >&4`]), line).toMatchObject({ status: 0, stderr: "" });
  expect((await box.json("list", "--all")).items).toMatchObject([{ verdict: "verified" }, { title: "Second" }]);
  if (process.platform !== "linux") return;
  for (const line of ["list", "export"])
    expectRefusal(box.exec(["sh", "-c", `vouch ${line} >/dev/full`]), /could not be printed/);
});

onBothDatabases("a clock that jumps", (makeTeam) => {
  const YEAR = 365 * 24 * 60;

  test("back does not put an old run after a new one, nor hide news", async () => {
    const { box, dev, one, pass } = await makeTeam();
    await dev.add("Task");
    await one.start("T-1");
    await one.run();
    pass(-YEAR);
    box.write("tmp/outage", "");
    await one.run({ force: true });
    expect((await one.status()).verdict).toBe("failing");
    await dev.say("Look", { mentions: ["agent-1"] });
    expect(await one.waiting()).toContain("MENTION msg:1");
    expect((await dev.show("T-1")).story.map(({ type }) => type)).toEqual(["created", "started", "ran", "ran"]);
  });

  test("back lets no run with a max_age count for longer", async () => {
    const { dev, pass } = await makeTeam({ ...PROJECT, "vouch.toml": `${PROJECT["vouch.toml"]}max_age = "1h"\n` });
    await dev.add("Task");
    await dev.start("T-1");
    await dev.run();
    pass(-YEAR);
    expect((await dev.status("T-1")).verdict).toBe("unverified");
  });

  test("ahead and back leaves one holder, whose task can be taken over", async () => {
    const { dev, one, two, pass } = await makeTeam();
    await dev.add("Task");
    await one.start("T-1");
    pass(YEAR);
    await two.start("T-1");
    pass(-YEAR);
    expect(await dev.show("T-1")).toMatchObject({ holder: "agent-2", co_claimants: [] });
    expect(await one.start("T-1", "It is gone")).toMatchObject({ holder: "agent-1", co_claimants: [] });
  });
});
