import { sha256 } from "../../util/hash/hash.ts";

export const LENT_PREFIX = "vouch_agent_";

/** The token with which agents act for a person. It follows from the person's own, which cannot be had from it. */
export const lentToken = (secret: string): string => `${LENT_PREFIX}${sha256(`agent of ${secret}`)}`;
