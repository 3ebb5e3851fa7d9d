import { type KeyObject, sign, verify } from "node:crypto";
import * as z from "zod/mini";
import { keyId } from "./keys.ts";

// DSSE 1.0: https://github.com/secure-systems-lab/dsse

export const envelopeSchema = () =>
  z.object({
    payloadType: z.string(),
    payload: z.string(),
    signatures: z.array(z.object({ keyid: z.optional(z.string()), sig: z.string() })).check(z.maxLength(100)),
  });

export type Envelope = z.output<ReturnType<typeof envelopeSchema>>;

/** DSSE's pre-authentication encoding. It binds the payload to its type, so that neither can be read as the other. */
function preAuthenticated(type: string, payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);
}

export function seal(payloadType: string, payload: Buffer, key: KeyObject): Envelope {
  const sig = sign(null, preAuthenticated(payloadType, payload), key).toString("base64");
  return { payloadType, payload: payload.toString("base64"), signatures: [{ keyid: keyId(key), sig }] };
}

/** Returns the payload if this key signed it. The envelope's `keyid` is ignored, since it is not signed. */
export function unseal({ payloadType, payload, signatures }: Envelope, key: KeyObject): Buffer | undefined {
  const bytes = Buffer.from(payload, "base64");
  const signed = preAuthenticated(payloadType, bytes);
  return signatures.some(({ sig }) => verify(null, signed, key, Buffer.from(sig, "base64"))) ? bytes : undefined;
}
