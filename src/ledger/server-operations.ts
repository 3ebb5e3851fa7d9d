import { boardOperations } from "./board-operations.ts";
import { listEvents } from "./event-feed.ts";
import { createToken, listTokens, revokeToken } from "./tokens/manage.ts";

// Apart from operations.ts, so that the smaller bundles can leave them out.

export const tokenOperations = { create_token: createToken, list_tokens: listTokens, revoke_token: revokeToken };

/** What a server offers beside the public operations. */
export const httpOperations = { list_events: listEvents, ...boardOperations };
