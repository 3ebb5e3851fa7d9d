import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { VouchOptions } from "../app/app.ts";
import { openRelay, type Relay } from "../app/mcp-relay.ts";
import { MIB } from "../core/input/limits.ts";
import { mcpServer, type ServerOptions } from "./mcp-server.ts";

/** A message must have room for the largest asset, in base64. */
const MESSAGE_BYTES = 16 * MIB;

/** How long pending calls get to answer after the input has closed, in milliseconds. */
const DRAIN_MS = 2000;

/** How long the SDK needs to pass a message on, in milliseconds. */
const SDK_DELAY_MS = 20;

/** Serves MCP until standard input closes. */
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
  // The SDK drops pending calls when its input ends, so it reads a stream that stays open until they are answered.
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

  await sleep(SDK_DELAY_MS);
  await Promise.race([Promise.all(calls), sleep(DRAIN_MS)]);
  await sleep(SDK_DELAY_MS);
  await server.close();
  await Promise.all(calls);
  await opened.close();
  await new Promise((flushed) => process.stdout.write("", flushed));
}
