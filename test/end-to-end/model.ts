import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { WIRE } from "./wire.ts";

/**
 * A model on loopback that answers each request of the agent with the next step:
 * `{ shell }`, `{ write, content }`, `{ mcp, input }`, `{ tool, input }`, an error as `{ status, body, headers }` or,
 * to end the turn, `{ text }`.
 * A step with `when` is for the agent whose prompt holds that word. `tokens` is the size that it claims for the context.
 * `stop` says that its text is "truncated" or "refused", and the answer waits for `after()`.
 */
export async function scriptedModel(harness, steps, box) {
  const wire = WIRE[harness];
  const left = [...steps];
  /** Each request of the agent: its conversation so far as JSON, and the step that answered it. */
  const turns = [];

  function stepFor(body) {
    // Titles and summaries are asked for on the side.
    const prompts = wire.prompts(body).join("\n");
    if (!wire.isAgent(body) && !prompts.includes("<criterion-")) return { text: "A summary." };
    const lane = steps.find(({ when }) => when && prompts.includes(when))?.when;
    const index = left.findIndex(({ when }) => when === lane);
    const [step] = index < 0 ? [] : left.splice(index, 1);
    turns.push({ step, body, seen: JSON.stringify(wire.conversation(body)) });
    return step ?? { text: "The script has run out." };
  }

  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !wire.route.test(request.url)) return response.writeHead(404).end();
    const body = await json(request);
    const step = stepFor(body);
    await step.after?.();
    if (step.status)
      return response
        .writeHead(step.status, { "content-type": "application/json", ...step.headers })
        .end(JSON.stringify(step.body));
    const call = step.tool ? [step.tool, step.input] : wire.call({ ...step, path: box.path(step.write ?? "") });
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of wire.events(body, step, call))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, left, turns, close: () => server.close() };
}
