import type { IncomingMessage } from "node:http";

export interface Answer {
  status: number;
  /** Undefined where the body is not JSON. */
  json: unknown;
  /** In seconds. */
  retryAfter: number;
}

/** Not `fetch`, which takes longer to load than a whole command. It follows no redirect, so a token stays with its server. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: Buffer,
  silence: number,
): Promise<Answer> {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { ...headers, "content-type": "application/json" }, timeout: silence };
    const sent = request(url, options, (response) => {
      const chunks: Buffer[] = [];
      response
        .on("data", (chunk: Buffer) => chunks.push(chunk))
        .on("error", reject)
        .on("end", () => resolve(answerOf(response, Buffer.concat(chunks))));
    });
    sent
      .on("error", reject)
      .on("timeout", () => sent.destroy(Object.assign(new Error("it did not answer in time"), { code: "ETIMEDOUT" })))
      .end(body);
  });
}

function answerOf({ statusCode = 0, headers }: IncomingMessage, body: Buffer): Answer {
  const answer = { status: statusCode, retryAfter: Number(headers["retry-after"]) || 0 };
  try {
    return { ...answer, json: JSON.parse(body.toString()) };
  } catch {
    return { ...answer, json: undefined };
  }
}
