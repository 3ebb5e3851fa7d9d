import { expect, test } from "vitest";
import { lentToken } from "../../src/core/operation/lent-token.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const DAY = 24 * 60;

onBothDatabases("tokens", (makeTeam) => {
  async function open() {
    const team = await makeTeam();
    return { ...team, server: await serve(team) };
  }

  test("a token names the actor, whatever the caller says, and an agent's names its person", async () => {
    const { server } = await open();
    const token = await server.token("builder", { works_for: "lead" });
    for (const options of [{}, { as: "dev" }, { agent: "claude", session: "s" }]) {
      const member = server.inCheckout(token, options);
      expect(await member.call("whoami", {})).toMatchObject({ name: "builder", kind: "agent", person: "lead" });
      await refused(member.set("policy.lease", "1h"), "not_allowed");
      await refused(member.call("create_token", { name: "more" }), "not_allowed");
    }
  });

  test("agents that share a token are each the holder in their own checkout", async () => {
    const { server, dev, box } = await open();
    await dev.add("Mine");
    const token = await server.token("builder");
    const [first, second] = [box, box.worktree("other")].map((place) => server.inCheckout(token, {}, place));
    await first.call("set_status", { task: "T-1", status: "doing" });
    await refused(second.call("set_status", { status: "done", handoff_notes: "x" }), "no_task");
    await refused(second.call("set_status", { task: "T-1", status: "doing" }), "held_by_another");
    expect((await first.call("set_status", { status: "done", handoff_notes: "x" })).status).toBe("done");
  });

  test("a token revokes none that is stronger, and a person's leaves their agents' with a notice", async () => {
    const { server, dev } = await open();
    const made = await dev.call("create_token", { name: "bot", works_for: "lead" });
    expect(made.notices).toMatchObject([{ code: "UNKNOWN_NAME" }]);
    await server.token("lead", { person: true });
    for (const limits of [{ role: "read-only" }, { spaces: ["main"] }]) {
      const weaker = server.overHttp(await server.token("lead", { person: true, ...limits }));
      for (const id of ["token:1", "token:2"]) await refused(weaker.call("revoke_token", { id }), "not_found");
    }
    expect((await dev.call("revoke_token", { id: "lead" })).notices).toMatchObject([
      { next: "vouch token revoke bot" },
    ]);
  });

  test("a name with a space can be addressed, whole or by its first word", async () => {
    const { server, one } = await open();
    const lead = server.overHttp(await server.token("Lena Lead", { person: true }));
    await lead.add("Here");
    for (const text of ["@Lena Lead, can you look?", "Hello @Lena.", "@Len is nobody"])
      await one.call("send_message", { body: text });
    expect((await lead.call("catch_up", {})).total).toBe(2);
  });

  test("an agent with its person's token is their agent, with none of their rights", async () => {
    const { server, dev } = await open();
    await dev.add("Secret", { classification: "secret" });
    await dev.add("Open", { checks: [], criteria: ["Good"] });
    const token = await server.token("dev", { person: true });
    for (const agent of [server.inCheckout(token, { agent: "claude" }), await server.overMcp(token)]) {
      expect(await agent.call("whoami", {})).toMatchObject({
        name: "dev/agent",
        kind: "agent",
        person: "dev",
        roles: { "*": "member" },
      });
      expect(await agent.list()).toEqual(["T-2"]);
      await refused(agent.set("policy.lease", "1h"), "not_allowed");
      await refused(agent.call("revoke_token", { id: "dev" }), "not_found");
    }
    const agent = server.inCheckout(token, { agent: "claude" });
    await agent.start("T-2");
    await agent.done();
    expect(await dev.waiting()).toEqual(["REVIEW T-2"]);
  });

  test("the token that a person's lends is an agent's whoever shows it, and ends with theirs", async () => {
    const { server, dev, sql } = await open();
    const token = await server.token("lena", { person: true, role: "owner" });
    const [own, lent] = [server.overHttp(token), server.overHttp(lentToken(token))];
    const agent = { name: "lena/agent", kind: "agent", person: "lena", roles: { "*": "member" } };
    expect(await lent.call("whoami", {})).toMatchObject(agent);
    await refused(server.overHttp(lentToken(lentToken(token))).call("whoami", {}), "unauthenticated");

    await sql("update tokens set lent_hash = null");
    expect((await refused(lent.call("whoami", {}), "unauthenticated")).hint).toContain("earlier release");
    await own.add("Any write");
    expect(await lent.call("whoami", {})).toMatchObject(agent);
    await dev.call("revoke_token", { id: "lena" });
    await refused(lent.call("whoami", {}), "unauthenticated");
  });

  test("no secret is stored, not even in the reply that is kept for a retry", async () => {
    const { server, sql } = await open();
    const owner = await server.token("dev", { person: true });
    const make = async () =>
      (await server.post(owner, "create_token", { name: "bot" }, { "idempotency-key": "k" })).json;
    const { token } = await make();
    expect((await make()).token).toBe(token);
    const rows = await Promise.all(["tokens", "replays", "events"].map((table) => sql(`select * from ${table}`)));
    const stored = JSON.stringify(rows) + Buffer.from(rows[1][0].reply, "base64").toString("latin1");
    for (const secret of [owner, token]) expect(stored).not.toContain(secret.slice(6));
    expect(rows[0]).toHaveLength(2);
  });

  test("it ends when it expires or is revoked", async () => {
    const { server, dev, pass } = await open();
    const [brief, usual] = [await server.token("brief", { expires: "1d" }), await server.token("usual")];
    const states = async () => (await dev.call("list_tokens", { all: true })).items.map(({ state }) => state);
    await server.overHttp(brief).list();
    pass(DAY);
    expect((await refused(server.overHttp(brief).list(), "unauthenticated")).message).toContain("expired");
    await server.overHttp(usual).list();
    await dev.call("revoke_token", { id: "usual" });
    expect((await refused(server.overHttp(usual).list(), "unauthenticated")).message).toContain("revoked");
    expect([await states(), (await dev.call("list_tokens", {})).total]).toEqual([["expired", "revoked"], 0]);
  });

  test("a space's owner gives out tokens for it, but under no name that is another's", async () => {
    const { server, dev, one } = await open();
    await dev.call("create_space", { space: "shop" });
    await dev.set("clearance.auditor", "secret");
    await one.list();
    await server.token("wide");
    const lead = server.overHttp(await server.token("lead", { person: true, spaces: ["shop=owner", "main"] }));
    const make = (name, more) => lead.call("create_token", { name, spaces: ["shop"], ...more });

    expect(await make("bot")).toMatchObject({ person: "lead", roles: { shop: "member" } });
    await make("bot");
    for (const spaces of [["main"], ["*"], ["shop", "*=read-only"]])
      await refused(make("other", { spaces }), "not_allowed");
    for (const name of ["auditor", "agent-1", "wide"]) await refused(make(name), "not_allowed");
    await refused(make("dev", { person: true }), "not_allowed");
    await refused(make("proxy", { works_for: "dev" }), "not_allowed");
    await refused(make("boss", { role: "owner" }), "not_allowed");
    await refused(lead.set("policy.lease", "1h"), "not_allowed");

    expect((await lead.call("list_tokens", {})).items.map(({ name }) => name)).toEqual(["lead", "bot", "bot"]);
    await refused(lead.call("revoke_token", { id: "wide" }), "not_found");
    expect((await lead.call("revoke_token", { id: "bot" })).items).toHaveLength(2);
  });

  test("one name is never both a person and an agent, and only the owner makes tokens directly", async () => {
    const { server, member, box } = await open();
    await server.token("bot");
    await refused(server.token("bot", { person: true }), "conflict");
    await refused(server.token("dev"), "conflict");
    for (const name of ["me", "dev/agent", "a\nb"]) await refused(server.token(name), "invalid_input");
    await refused(server.token("x", { spaces: ["main=boss"] }), "invalid_input");
    await refused(server.token("x", { spaces: ["nowhere"] }), "not_found");
    box.sh("git config user.name colleague");
    await refused(member({}).call("create_token", { name: "x" }), "not_allowed");
  });

  test("a write with a key happens once, also when its repeats race, and a key serves one request", async () => {
    const { server, dev, pass } = await open();
    const [token, other] = [await server.token("bot"), await server.token("other")];
    const add = (title, as = token, key = "k") => server.post(as, "create_task", { title }, { "idempotency-key": key });
    const replies = await Promise.all(Array.from({ length: 8 }, () => add("Once")));
    expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
    expect((await add("Another")).json.error.code).toBe("conflict");
    expect((await add("Once", other)).json.id).toBe("T-2");
    // A refusal is not kept, since it wrote nothing.
    expect((await add("", token, "j")).status).toBe(400);
    expect((await add("Mended", token, "j")).json.id).toBe("T-3");
    await server.post(token, "create_task?rehearse=true", { title: "Rehearsed" });
    expect((await server.post(token, "create_task?rehearse=yes", { title: "Misspelt" })).status).toBe(400);
    expect(await dev.list()).toEqual(["T-1", "T-2", "T-3"]);
    pass(DAY - 1);
    expect((await add("Once")).json.id).toBe("T-1");
  });
});
