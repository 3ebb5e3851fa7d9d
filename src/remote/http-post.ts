import type { IncomingMessage } from "node:http";
import type { ChunkSink } from "../core/operation/operation.ts";
import { HEADERS } from "../core/operation/protocol.ts";

export interface HttpResponse {
  status: number;
  /** Is undefined if the body is not JSON. */
  json: unknown;
  /** The Retry-After header, in seconds. */
  retryAfter: number;
  /** Whether the server has named its protocol, which one of protocol 1 does not. */
  namesProtocol: boolean;
}

/**
 * Posts JSON. It avoids `fetch`, which takes longer to load than a whole command takes to run. It follows no redirect,
 * so a token goes only to its own server. `onPart` receives the parts of a streamed answer.
 */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: Buffer,
  timeoutMs: number,
  onPart?: ChunkSink<unknown>,
): Promise<HttpResponse> {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { ...headers, "content-type": "application/json" }, timeout: timeoutMs };
    const sent = request(url, options, (response) => {
      if (onPart) {
        streamParts(response, onPart).then((last) => resolve(answerOf(response, last)), reject);
        return;
      }
      const chunks: Buffer[] = [];
      response
        .on("data", (chunk: Buffer) => chunks.push(chunk))
        .on("error", reject)
        .on("end", () => resolve(answerOf(response, Buffer.concat(chunks).toString())));
    });
    sent
      .on("error", reject)
      .on("timeout", () => sent.destroy(Object.assign(new Error("it did not answer in time"), { code: "ETIMEDOUT" })))
      .end(body);
  });
}

/** Passes each part on, with backpressure, and returns the text that follows the parts. */
async function streamParts(response: IncomingMessage, onPart: ChunkSink<unknown>): Promise<string> {
  let [line, others] = ["", ""];
  for await (const chunk of response.setEncoding("utf8")) {
    const [more, ...begun] = (chunk as string).split("\n");
    line += more;
    for (const next of begun) {
      if (line.startsWith('{"part":')) await onPart(JSON.parse(line).part);
      else others += line;
      line = next;
    }
  }
  return others + line;
}

function answerOf({ statusCode = 0, headers }: IncomingMessage, body: string): HttpResponse {
  const answer = {
    status: statusCode,
    retryAfter: Number(headers["retry-after"]) || 0,
    namesProtocol: HEADERS.protocol in headers,
  };
  try {
    return { ...answer, json: JSON.parse(body) };
  } catch {
    return { ...answer, json: undefined };
  }
}
