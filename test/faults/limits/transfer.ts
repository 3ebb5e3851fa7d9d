import { truncateSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { openHost } from "../../../src/app/server-host.ts";
import { bead, importing, jsonLines } from "../../import/samples.ts";
import { CLI } from "../../support/sandbox.ts";
import { serve } from "../../support/server.ts";
import { team } from "../../support/team.ts";
import {
  inSoak,
  MIB,
  many,
  onInput,
  onOutput,
  refusedWhole,
  text,
  triedBy,
  untried,
  withHeldTask,
  withTask,
} from "./trial.ts";

const sheet = (size, more = "") => `id,title,priority\n${many(size, (index) => `n${index},T,${more}`).join("\n")}\n`;

async function served(open = withTask) {
  const shop = await open();
  const server = await serve(shop);
  const token = await server.token("ann");
  const member = server.inCheckout(token);
  await member.list();
  return { ...shop, server, token, member };
}

const RATES = triedBy(
  "server/http.test.ts",
  "each token has its own rate and number of streams, and guesses do not lock known tokens out",
);

const WAITED = untried("It is a wait on the real clock.");

export const DATA = [
  [
    "Records of an [import](import.md)",
    "1,000,000",
    "importTasks",
    inSoak(
      onInput(
        async (shop, size) => {
          // All but one are skipped, since writing a million tasks takes minutes.
          const { imported, skipped } = await importing(
            shop,
            jsonLines([bead("x-1")]) + '{"_type":"memory"}\n'.repeat(size - 1),
          );
          return imported + skipped;
        },
        { far: 3 },
      ),
    ),
  ],
  [
    "The file of an import",
    "2 GiB",
    "importBytes",
    async (limit) => {
      // Only the refusal is tried: it goes by the size, and the file is sparse.
      const shop = await withTask();
      shop.box.write("tmp/backlog", sheet(1));
      truncateSync(shop.box.path("tmp/backlog"), 2 * limit);
      await refusedWhole(shop, () => shop.dev.call("import_tasks", { path: "tmp/backlog" }), /2048 MiB|2 GiB/);
    },
  ],
  [
    "A line, row or task file of an import",
    "16 MiB",
    "importRecordBytes",
    inSoak(async (limit) => {
      const shop = await withTask();
      const line = (size) =>
        `${jsonLines([bead("x-1")])}${JSON.stringify(bead("x-2"))
          .replace(/}$/, "")
          .padEnd(size - 1)}}\n`;
      await refusedWhole(shop, () => importing(shop, line(3 * limit)), /16 MiB/);
      await refusedWhole(shop, () => importing(shop, `id,title\n1,One\n2,${text(3 * limit)}\n`), /16 MiB|16777216/);
      expect((await importing(shop, line(limit))).imported).toBe(2);
    }),
  ],
  [
    "An import from a pipe",
    "64 MiB",
    "importPipeBytes",
    inSoak(async (limit) => {
      const { box, dev } = await withTask();
      const piped = (size) => {
        const input = many(size / MIB, (index) => `${JSON.stringify(bead(`x-${index}`)).padEnd(MIB - 1)}\n`).join("");
        return box.exec([process.execPath, CLI, "import", "-"], { input });
      };
      expect(piped(2 * limit)).toMatchObject({ status: 2, stderr: expect.stringContaining("64 MiB") });
      expect(piped(limit).status).toBe(0);
      expect(await dev.list({ limit: 1000 })).toHaveLength(1 + limit / MIB);
    }),
  ],
  [
    "Tasks of an import through a server",
    "10,000",
    "servedImportTasks",
    inSoak(
      onInput(async (shop, size) => (await importing(shop, sheet(size), { member: shop.member })).imported, {
        open: served,
        far: 3,
      }),
    ),
  ],
  [
    "An import through a server",
    "30 MiB",
    "servedImportBytes",
    inSoak(async (limit) => {
      const shop = await served();
      const send = (count) =>
        importing(shop, jsonLines(many(count, (index) => bead(`x-${index}`, { description: text(99_000) }))), {
          member: shop.member,
        });
      const fitting = Math.floor(limit / 100_000);
      await refusedWhole(shop, () => send(2 * fitting), /30 MiB/);
      expect((await send(fitting)).imported).toBe(fitting);
    }),
  ],
  [
    "Comments of an imported task",
    "10,000",
    "importComments",
    inSoak(
      onOutput(async (size) => {
        const shop = await withTask();
        const { problems } = await importing(
          shop,
          jsonLines([bead("x-1", { comments: many(size, (index) => ({ text: `Note ${index}` })) })]),
        );
        const [{ count }] = await shop.sql("select count(*) as count from entries where type = 'note'");
        return [count, problems.some(({ code }) => code === "over_limit")];
      }),
    ),
  ],
  [
    "Other fields of an imported task",
    "1,000",
    "workItems",
    onOutput(async (size) => {
      const shop = await withTask();
      const { problems } = await importing(shop, `id,title,${many(size)}\nx-1,T,${many(size)}\n`);
      return [
        (await shop.dev.show("T-2", { full: true })).origin.fields.length,
        problems.some(({ code }) => code === "over_limit"),
      ];
    }),
  ],
  [
    "Problems that an import lists",
    "10,000, with the total",
    "importProblems",
    inSoak(
      onOutput(
        async (size) => {
          const { problems, problems_total } = await importing(team(), sheet(size, "odd"), { dry_run: true });
          expect(problems_total).toBe(size);
          return [problems.length, problems_total > problems.length];
        },
        { far: 2 },
      ),
    ),
  ],
  [
    "A line of an export",
    "128 MiB",
    "exportLineLength",
    inSoak(async (limit) => {
      const { dev, box } = await withTask();
      await dev.call("export_ledger", { output: "tmp/all" });
      const [head, ...rest] = box.read("tmp/all").split("\n");
      const target = team();
      await target.dev.call("init", {});
      await refusedWhole(target, () => importing(target, `${head}\n${rest[0].padEnd(2 * limit)}\n`), /128 MiB/);
      expect((await importing(target, [head, rest[0].padEnd(limit), ...rest.slice(1)].join("\n"))).imported).toBe(1);
    }),
  ],
  [
    "An attestation",
    "16 MiB",
    "attestationBytes",
    inSoak(
      onInput(
        async ({ dev, box }, size) => {
          box.write("tmp/padded", box.read("tmp/signed").padEnd(size));
          const { signed } = await dev.call("verify_attestation", {
            file: "tmp/padded",
            key: "../.config/vouch/signing-key.pub",
          });
          return signed && size;
        },
        {
          named: /16 MiB/,
          far: 2,
          open: async () => {
            const shop = await withHeldTask();
            await shop.dev.done("T-1");
            shop.box.write("tmp/signed", "");
            await shop.dev.call("attest", { task: "T-1", output: "tmp/signed" });
            return shop;
          },
        },
      ),
    ),
  ],
];

export const SERVER = [
  ["The wait for a busy ledger", "1 minute", null, WAITED],
  [
    "A request to a server",
    "32 MiB",
    "requestBytes",
    inSoak(async (limit) => {
      // That more is refused is tried in server/http.test.ts, with a body that says its length and one that does not.
      const { server, token, member } = await served();
      expect((await server.post(token, "create_task", '{"title":"Whole"}'.padEnd(limit))).json.title).toBe("Whole");
      const items = many(100, () => ({ kind: "fact", text: "\u0001".repeat(100_000) }));
      await expect(member.call("share_context", { items })).rejects.toMatchObject({
        code: "too_large",
        message: expect.stringContaining("32 MiB"),
      });
    }),
  ],
  ["The time to send a request", "2 minutes", null, WAITED],
  ["The time for which a write whose reply is lost is sent again", "20 seconds", null, WAITED],
  [
    "A server's connections to PostgreSQL",
    "13",
    null,
    untried("It comes of the driver's pool, where a request waits its turn and is not refused."),
  ],
  [
    "Requests of one token to one server",
    "100 a second, in bursts of 1,000, unless `--rate` says otherwise",
    "requestRate",
    inSoak(async (limit) => {
      const { server, token, pass } = await served();
      pass(1);
      const admitted = async (count) => {
        let passed = 0;
        for (let sent = 0; sent < count; sent++) if ((await server.post(token, "whoami")).status === 200) passed++;
        return passed;
      };
      expect(await admitted(20 * limit)).toBe(10 * limit);
      pass(1 / 60);
      expect(await admitted(3 * limit)).toBe(limit);
    }),
  ],
  ["Open streams of one token", "32", "streams", RATES],
  [
    "Wrong tokens from one address",
    "10 a second, in bursts of 100. Tokens that were used in the last ten minutes still pass",
    null,
    RATES,
  ],
  [
    "A sign-in link",
    "15 minutes, and one use",
    "signInMinutes",
    triedBy("server/http.test.ts", "signs in with a link once and soon"),
  ],
  [
    "An idempotency key",
    "200 ASCII characters",
    null,
    async (limit) => {
      const { server, token, dev } = await served();
      const add = async (size) =>
        (await server.post(token, "create_task", { title: "Once" }, { "idempotency-key": text(size) })).json;
      expect((await add(10 * limit)).error).toMatchObject({
        message: expect.stringContaining(`${limit}`),
        hint: expect.stringMatching(/\w/),
      });
      expect([(await add(limit)).id, (await add(limit)).id, await dev.list()]).toEqual(["T-2", "T-2", ["T-1", "T-2"]]);
    },
  ],
  [
    "Exports that one server makes at once",
    "2",
    null,
    async (limit) => {
      // The server's host is called directly, since a socket's buffers would take all of so small an export.
      const { box, clock, token } = await served();
      const host = await openHost({ cwd: box.cwd, env: box.env, clock });
      onTestFinished(() => host.close());
      const seat = {
        kind: "person",
        harness: null,
        session: null,
        subagent: null,
        machine: null,
        worktree: null,
        space: null,
      };
      const start = () =>
        host
          .callInParts({ secret: token }, "export_rows", { input: {}, seat }, () => {})
          .then(
            () => "made",
            ({ code }) => code,
          );
      expect(await Promise.all(many(10 * limit, start))).toEqual([
        ...many(limit, () => "made"),
        ...many(9 * limit, () => "rate_limited"),
      ]);
      expect(await start()).toBe("made");
    },
  ],
  ["The time that an export's reader may stall", "1 minute", null, WAITED],
];
