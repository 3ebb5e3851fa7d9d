import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const STOPS = {
  anthropic: { whole: "end_turn", truncated: "max_tokens", refused: "refusal" },
  openai: { whole: "stop", truncated: "length", refused: "stop" },
};

const EVENTS = {
  anthropic: (text, stop, { model, input, output }) => [
    { type: "message_start", message: { id: "msg_1", role: "assistant", model, usage: { input_tokens: input } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: STOPS.anthropic[stop] }, usage: { output_tokens: output } },
    { type: "message_stop" },
  ],
  openai: (text, stop, { model, input, output, cost }) => [
    { id: "1", model, choices: [{ delta: { role: "assistant" } }] },
    { id: "1", model, choices: [{ delta: stop === "refused" ? { refusal: text } : { content: text } }] },
    { id: "1", model, choices: [{ delta: {}, finish_reason: STOPS.openai[stop] }] },
    { id: "1", model, choices: [], usage: { prompt_tokens: input, completion_tokens: output, cost } },
  ],
};

const textOf = (content) => (typeof content === "string" ? content : content.map(({ text }) => text).join(""));

/**
 * A model on loopback that speaks Anthropic's and OpenAI's API. `script` is a list of steps, or a function from a request
 * to one. A step is the answer's text, or `{ text, stop: "truncated" | "refused", cost, isUncounted }`, or a fault: `{ status, headers }`,
 * `{ reset: true }` before the reply, `{ cut: true }` within it, `{ garbage: true }`. A promise of a step keeps the caller waiting.
 */
export async function scriptedApi(script) {
  const requests = [];
  const left = Array.isArray(script) ? [...script] : [];
  const server = createServer(async (request, response) => {
    const api = { "/v1/messages": "anthropic", "/v1/chat/completions": "openai" }[request.url];
    if (!api) return response.writeHead(404).end();
    const body = await json(request);
    const prompt = textOf(body.messages.at(-1).content);
    const seen = { api, body, prompt, headers: request.headers };
    requests.push(seen);
    const given = await (Array.isArray(script)
      ? (left.shift() ?? { status: 400, text: "The script has run out." })
      : script(seen));
    const {
      text = "",
      stop = "whole",
      cost,
      isUncounted,
      ...fault
    } = typeof given === "string" ? { text: given } : given;
    if (fault.reset) return request.socket.destroy();
    if (fault.status) {
      response.writeHead(fault.status, { "content-type": "application/json", ...fault.headers });
      return response.end(
        JSON.stringify({ type: "error", error: { type: "api_error", message: text || "Scripted fault." } }),
      );
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (fault.garbage) return response.end("data: <html>\n\n");
    const events = EVENTS[api](text, stop, {
      model: `${body.model}-served`,
      ...(!isUncounted && { input: 100, output: 20, cost }),
    });
    const sent = events.map((event) => `data: ${JSON.stringify(event)}\n\n`);
    if (fault.cut)
      return response.write(sent.slice(0, api === "openai" ? 2 : 3).join(""), () => request.socket.destroy());
    response.end(sent.join("") + (api === "openai" ? "data: [DONE]\n\n" : ""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    url,
    requests,
    left,
    /** For vouch.toml. `more` are further lines of the table. */
    profile: (api = "openai", more = "") =>
      `[profiles.scripted]\napi = "${api}"\nmodel = "judge"\nurl = "${url}"\n${more}\n`,
  };
}
