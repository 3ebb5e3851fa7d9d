import { readBytes } from "../checkout/files.ts";
import { decodeText } from "../core/decode.ts";
import { LIMITS } from "../core/limits.ts";
import { type Fields, fieldsOf, malformed } from "../harnesses/interface/payload-fields.ts";

export function readPayload(): Fields {
  const bytes = readBytes(0, LIMITS.hookPayloadBytes);
  try {
    return fieldsOf(JSON.parse(decodeText(bytes)));
  } catch {
    throw malformed("is not JSON");
  }
}
