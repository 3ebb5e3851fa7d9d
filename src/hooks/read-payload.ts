import { decodeLoosely } from "../core/input/decode.ts";
import { LIMITS } from "../core/input/limits.ts";
import { fieldsOf, malformed, type PayloadFields } from "../harnesses/interface/payload-fields.ts";
import { readBytes } from "../system/files/files.ts";

export function readPayload(): PayloadFields {
  const text = decodeLoosely(readBytes(0, LIMITS.hookPayloadBytes));
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    throw malformed("is not JSON");
  }
}
