import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { Handler } from "hono";
import { getMimeType } from "hono/utils/mime";
import type { RequestScope } from "./exchange.ts";

/** Serves the built board from memory, so that no request names a path on disk. Client-side routes get index.html. */
export function boardFiles(folder: string): Handler<RequestScope> {
  const files = new Map(
    readdirSync(folder).map((name) => {
      const bytes = readFileSync(join(folder, name));
      const headers = {
        "content-type": getMimeType(name) ?? "application/octet-stream",
        "cache-control": "no-cache",
        etag: `"${createHash("sha256").update(bytes).digest("base64url")}"`,
      };
      return [`/${name}`, { bytes, headers }];
    }),
  );
  return (exchange) => {
    const { path } = exchange.req;
    const isPage = extname(path) === "" && !/^\/(api|\.well-known)(\/|$)/.test(path);
    const file = files.get(isPage ? "/index.html" : path);
    if (!file) return exchange.notFound();
    const isKnown = exchange.req.header("if-none-match")?.includes(file.headers.etag);
    return isKnown ? exchange.body(null, 304, file.headers) : exchange.body(file.bytes, 200, file.headers);
  };
}
