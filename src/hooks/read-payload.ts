import { decodeText } from "../core/input/decode.ts";
import { LIMITS } from "../core/input/limits.ts";
import { type Fields, fieldsOf, malformed } from "../harnesses/interface/payload-fields.ts";
import { readBytes } from "../system/files/files.ts";

export function readPayload(): Fields {
  const bytes = readBytes(0, LIMITS.hookPayloadBytes);
  try {
    return fieldsOf(JSON.parse(decodeText(bytes)));
  } catch {
    throw malformed("is not JSON");
  }
}
