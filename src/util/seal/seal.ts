// Encrypts bytes so that only their key opens them, and any damage shows.

import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";

const [CIPHER, NONCE_BYTES, TAG_BYTES] = ["aes-256-gcm", 12, 16] as const;

/** The key has 32 bytes. Ledgers store the result, so its order is fixed: nonce, tag, text. */
export function seal(key: Buffer, plain: Buffer): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const text = [cipher.update(plain), cipher.final()];
  return Buffer.concat([nonce, cipher.getAuthTag(), ...text]);
}

/** Throws if the key is another, or the bytes were changed. */
export function unseal(key: Buffer, sealed: Buffer): Buffer {
  const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
}
