import type { IncomingMessage } from "node:http";
import type { ChunkSink } from "../core/operation/operation.ts";

export interface Answer {
  status: number;
  /** Undefined where the body is not JSON. */
  json: unknown;
  /** In seconds. */
  retryAfter: number;
}

/**
 * Not `fetch`, which takes longer to load than a whole command. It follows no redirect, so a token stays with its server.
 * `outlet` is for an answer in parts.
 */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: Buffer,
  silence: number,
  outlet?: ChunkSink<unknown>,
): Promise<Answer> {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { ...headers, "content-type": "application/json" }, timeout: silence };
    const sent = request(url, options, (response) => {
      if (outlet) {
        afterParts(response, outlet).then((last) => resolve(answerOf(response, last)), reject);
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

/** Passes the parts on no faster than they are taken, and returns what follows them. */
async function afterParts(response: IncomingMessage, outlet: ChunkSink<unknown>): Promise<string> {
  let [line, others] = ["", ""];
  for await (const chunk of response.setEncoding("utf8")) {
    const [more, ...begun] = (chunk as string).split("\n");
    line += more;
    for (const next of begun) {
      if (line.startsWith('{"part":')) await outlet(JSON.parse(line).part);
      else others += line;
      line = next;
    }
  }
  return others + line;
}

function answerOf({ statusCode = 0, headers }: IncomingMessage, body: string): Answer {
  const answer = { status: statusCode, retryAfter: Number(headers["retry-after"]) || 0 };
  try {
    return { ...answer, json: JSON.parse(body) };
  } catch {
    return { ...answer, json: undefined };
  }
}
