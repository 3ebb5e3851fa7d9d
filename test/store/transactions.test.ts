import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/store.ts";
import { onBothDatabases } from "../support/team.ts";

onBothDatabases("a busy store's transactions", (makeTeam) => {
  async function busyStore() {
    const { box, dev } = await makeTeam();
    await dev.call("init", {});
    const location = box.env.VOUCH_URL ? { postgres: box.env.VOUCH_URL } : { file: box.path(".git/vouch/ledger.db") };
    const store = await openStore(location, { isBusy: true });
    onTestFinished(store.close);
    const rows = () => store.transaction("read", (db) => db.selectFrom("replays").select("key").execute());
    return { store, keys: async () => (await rows()).map(({ key }) => key).sort() };
  }

  const put = (db, key) => db.insertInto("replays").values({ key, request: "", reply: "", at: 0 }).execute();

  test("of writes that arrive together, each fails alone", async () => {
    const { store, keys } = await busyStore();
    const outcomes = await Promise.allSettled([
      store.transaction("write", (db) => put(db, "first")),
      store.transaction("write", (db) => put(db, "refused").then(() => Promise.reject(new Error("No.")))),
      store.transaction("write", (db) => put(db, "broken").then(() => put(db, "first"))),
      store.transaction("rehearse", (db) => put(db, "rehearsed")),
      store.transaction("write", (db) => put(db, "last")),
    ]);
    expect(outcomes.map(({ status }) => status)).toEqual([
      "fulfilled",
      "rejected",
      "rejected",
      "fulfilled",
      "fulfilled",
    ]);
    expect(await keys()).toEqual(["first", "last"]);
  });

  test("what a failed write left running cannot write in the next", async () => {
    const { store, keys } = await busyStore();
    let leftOver = async () => {};
    const outcomes = await Promise.allSettled([
      store.transaction("write", async (db) => {
        leftOver = () => put(db, "stray");
        throw new Error("No.");
      }),
      store.transaction("write", async (db) => {
        await expect(leftOver()).rejects.toThrow("after its transaction");
        await put(db, "next");
      }),
    ]);
    expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
    expect(await keys()).toEqual(["next"]);
  });
});
