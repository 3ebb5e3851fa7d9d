import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { VouchOptions } from "../app/app.ts";
import { openRelay, type Relay } from "../app/mcp-relay.ts";
import { MIB } from "../core/input/limits.ts";
import { mcpServer, type ServerOptions } from "./mcp-server.ts";

/** Room for the largest asset, in base64. */
const MESSAGE_BYTES = 16 * MIB;

/** How long calls that are under way get to answer once the input has closed. */
const LAST_CALLS = 2000;

/** Enough for the SDK to pass a message on. */
const TURN = 20;

/** Serves until its input closes. */
export async function serveOnStdio(options: VouchOptions, settings: Omit<ServerOptions, "relay">): Promise<void> {
  const opened = await openRelay(options);
  const calls = new Set<Promise<unknown>>();
  const relay: Relay = {
    ...opened,
    call(...args) {
      const call = opened.call(...args);
      const settled: Promise<unknown> = call.catch(() => {}).finally(() => calls.delete(settled));
      calls.add(settled);
      return call;
    },
  };
  // The SDK drops whatever is under way when its input ends, so it learns of that end a moment later.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: MESSAGE_BYTES });
  const server = serveStdio(() => mcpServer({ ...settings, relay }), {
    transport,
    onerror: (error) => console.error(`vouch mcp: ${error.message}`),
  });
  await new Promise<void>((ended) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      ended();
    };
    process.stdin.once("end", ended).once("error", () => ended());
  });

  await sleep(TURN);
  await Promise.race([Promise.all(calls), sleep(LAST_CALLS)]);
  await sleep(TURN);
  await server.close();
  await Promise.all(calls);
  await opened.close();
  await new Promise((flushed) => process.stdout.write("", flushed));
}
