import { expect, test } from "vitest";
import { until } from "../support/sandbox.ts";
import { follow, mcpClient, serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const told = ({ events }) => events.map(({ type, ref, task }) => `${type} ${ref ?? task}`);

onBothDatabases("event streams", (makeTeam) => {
  test("carry every write that their reader may see, from any server or none, and resume where they ended", async () => {
    const team = await makeTeam();
    const [first, second] = [await serve(team), await serve(team)];
    const token = await first.token("bot");
    const bot = second.overHttp(token);
    await team.dev.add("Before");

    const stream = await follow(first.url, token);
    await bot.add("Through the other server");
    await team.dev.add("Hidden", { classification: "secret" });
    await team.dev.note("Hidden", { task: "T-1", private: true });
    await team.dev.set("groups.secret", "dev");
    await team.dev.say("Directly");
    await until(() => stream.events.length >= 2);
    stream.close();
    expect(told(stream)).toEqual(["created T-2", "wrote msg:1"]);
    expect(stream.events[0]).toMatchObject({ by: "bot", space: "main", at: "2026-01-01T00:00:00.000Z" });

    await bot.start("T-1");
    const resumed = await follow(second.url, token, { "last-event-id": stream.position });
    await bot.move("T-1", "todo");
    await until(() => resumed.events.length >= 2);
    expect(told(resumed)).toEqual(["started T-1", "released T-1"]);
    expect((await follow(first.url, token, { "last-event-id": "soon" })).status).toBe(400);
  });

  test("say when a holder finds their proof stale", async () => {
    const team = await makeTeam();
    const server = await serve(team);
    await team.dev.add("Fix it");
    await team.one.start("T-1");
    await team.one.run();
    const stream = await follow(server.url, await server.token("watcher"));
    team.box.write("src/price.js", "// more\n");
    await team.one.status();
    await until(() => stream.events.length > 0);
    expect(told(stream)).toEqual(["judged T-1"]);
  });

  test("end with their token, on every server, and so does whatever waits over MCP", async () => {
    const team = await makeTeam();
    const [first, second] = [await serve(team), await serve(team)];
    const token = await first.token("bot");
    const stream = await follow(second.url, token);
    const listening = refused((await second.overMcp(token)).call("listen", {}), "unauthenticated");
    const client = await mcpClient(`${second.url}/mcp`, token, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
    const subscription = await client.listen({ toolsListChanged: true });
    await until(async () => (await team.dev.find("is:listening")).length > 0);

    await first.overHttp(token).call("revoke_token", { id: "bot" });
    await Promise.all([stream.ended, listening, subscription.closed]);
    expect(stream.named.map(({ event, error }) => error?.code ?? event)).toEqual(["ready", "unauthenticated"]);
    expect((await follow(second.url, token)).status).toBe(401);
  });
});
