import { createHmac } from "node:crypto";
import { VouchError } from "../../core/errors/errors.ts";
import { DAY } from "../../core/input/duration.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Db, Row } from "../../store/store.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { seal, unseal } from "../../util/seal/seal.ts";

// A write's reply is kept in the write's own transaction, so a repeat gets it instead of writing again. A reply may
// hold a new token or restricted text, so only the same secret and key can open it.

const KEPT_FOR = DAY;

export class Replay {
  /** The key by which the stored reply is found. */
  readonly key: string;
  readonly #seal: Buffer;

  constructor(secret: string, key: string) {
    this.#seal = createHmac("sha256", secret).update(key).digest();
    this.key = sha256(this.#seal);
  }

  #digestOf(asked: unknown): string {
    return createHmac("sha256", this.#seal).update(JSON.stringify(asked)).digest("base64url");
  }

  /** `asked` is what must be the same in a repeat. */
  async keep(db: Db, asked: unknown, reply: Reply<object>, at: number): Promise<void> {
    const sealed = seal(this.#seal, Buffer.from(JSON.stringify(reply))).toString("base64");
    await db
      .insertInto("replays")
      .values({ key: this.key, request: this.#digestOf(asked), reply: sealed, at })
      .execute();
  }

  open(asked: unknown, { request, reply }: Pick<Row<"replays">, "request" | "reply">): Reply<object> {
    if (request !== this.#digestOf(asked)) {
      const hint = "Give each write a key of its own, and repeat a key only with the same request.";
      throw new VouchError("conflict", "That idempotency key was used for another request.", hint);
    }
    return JSON.parse(unseal(this.#seal, Buffer.from(reply, "base64")).toString());
  }
}

export async function forgetOldReplays(db: Db, now: number): Promise<void> {
  await db
    .deleteFrom("replays")
    .where("at", "<", now - KEPT_FOR)
    .execute();
}
