import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

/** Gives each connection to the next server that takes it. Returns its own URL. */
export async function balance(urls) {
  let turn = 0;
  const balancer = createServer(async (client) => {
    client.on("error", () => {});
    const first = turn++;
    for (const offset of urls.keys()) {
      const server = connect(new URL(urls[(first + offset) % urls.length]).port, "127.0.0.1");
      if (!(await once(server, "connect").catch(() => false))) continue;
      server.on("error", () => {}).on("close", () => client.end());
      client.on("close", () => server.destroy());
      return void client.pipe(server).pipe(client);
    }
    client.destroy();
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void balancer.close());
  return `http://127.0.0.1:${balancer.address().port}`;
}
