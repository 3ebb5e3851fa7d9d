import { decodeLoosely } from "../core/input/decode.ts";
import { LIMITS } from "../core/input/limits.ts";
import { type Fields, fieldsOf, malformed } from "../harnesses/interface/payload-fields.ts";
import { readBytes } from "../system/files/files.ts";

export function readPayload(): Fields {
  const text = decodeLoosely(readBytes(0, LIMITS.hookPayloadBytes));
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    throw malformed("is not JSON");
  }
}
