import { Hono } from "hono";
import { type Host, hostedOperation } from "../app/server-host.ts";
import { VouchError } from "../core/errors/errors.ts";
import { FilesWanted } from "../core/operation/source-files.ts";
import { answerInParts } from "./chunked-reply.ts";
import { type Exchange, protocolOf, type RequestScope, readJson } from "./exchange.ts";

/** The routes that call an operation. */
export function callRoutes(host: Host): Hono<RequestScope> {
  return new Hono<RequestScope>()
    .post("/operations/:name", async (exchange) => {
      const name = hostedOperation(exchange.req.param("name"));
      exchange.set("operation", name);
      const options = { rehearse: isRehearsal(exchange) };
      return exchange.json<object>(await host.call(exchange.var.credentials, name, await readJson(exchange), options));
    })
    .on("POST", ["/checkout/:name", "/checkout/:protocol{\\d+}/:name"], async (exchange) => {
      const protocol = protocolOf(exchange);
      if (exchange.var.credentials.isBrowser)
        throw new VouchError("not_allowed", "A browser has no checkout.", "Call /operations/NAME.");
      const name = hostedOperation(exchange.req.param("name"), { withInternal: true });
      exchange.set("operation", name);
      try {
        return exchange.json<object>(
          await host.callFromCheckout(exchange.var.credentials, name, await readJson(exchange), protocol),
        );
      } catch (error) {
        if (error instanceof FilesWanted) return exchange.json({ files_wanted: error.paths }, 428);
        throw error;
      }
    })
    .on("POST", ["/parts/:name", "/parts/:protocol{\\d+}/:name"], answerInParts(host))
    .get("/assets/:id{\\d+}", async (exchange) => {
      const version = exchange.req.query("version");
      const input = {
        id: `asset:${exchange.req.param("id")}`,
        full: true,
        ...(version && { version: Number(version) }),
      };
      const asset = await host.call(exchange.var.credentials, "read", input);
      if (asset.type !== "asset") return exchange.notFound();
      const { body, content_base64, path } = asset;
      // An asset is never sent under its own type, or a browser would run an upload as a page of this origin.
      return exchange.body(
        content_base64 === undefined ? Buffer.from(body) : Buffer.from(content_base64, "base64"),
        200,
        {
          "content-type": "application/octet-stream",
          "content-disposition": `attachment; filename*=UTF-8''${encodeHeaderValue(path?.split("/").at(-1) ?? "asset")}`,
        },
      );
    });
}

/** Any other query is refused, so that a misspelt `rehearse` cannot lead to a real write. */
function isRehearsal({ req }: Exchange): boolean {
  const { rehearse = "false", ...others } = req.query();
  if (Object.keys(others).length === 0 && (rehearse === "true" || rehearse === "false")) return rehearse === "true";
  throw new VouchError("invalid_input", "The only query that a call takes is rehearse=true.", "Its input is the body.");
}

/** RFC 8187 escapes more characters than `encodeURIComponent` does. */
const encodeHeaderValue = (text: string) =>
  encodeURIComponent(text).replace(/['()*]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
