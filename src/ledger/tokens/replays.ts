import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { VouchError } from "../../core/errors/errors.ts";
import { DAY } from "../../core/input/duration.ts";
import type { Reply } from "../../core/operation/operation.ts";
import type { Db, Row } from "../../store/store.ts";
import { sha256 } from "../../util/hash/hash.ts";

// A write's reply is kept in the write's own transaction, so a repeat gets it instead of writing again. A reply may
// hold a new token or restricted text, so only the same secret and key can open it.

const KEPT_FOR = DAY;

const [CIPHER, NONCE_BYTES, TAG_BYTES] = ["aes-256-gcm", 12, 16] as const;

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
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#seal, nonce);
    const text = [cipher.update(JSON.stringify(reply)), cipher.final()];
    const sealed = Buffer.concat([nonce, cipher.getAuthTag(), ...text]).toString("base64");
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
    const sealed = Buffer.from(reply, "base64");
    const decipher = createDecipheriv(CIPHER, this.#seal, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const text = [decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()];
    return JSON.parse(Buffer.concat(text).toString());
  }
}

export async function forgetOldReplays(db: Db, now: number): Promise<void> {
  await db
    .deleteFrom("replays")
    .where("at", "<", now - KEPT_FOR)
    .execute();
}
