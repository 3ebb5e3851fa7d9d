// Nothing reaches a ledger, or a server on the way to it, but through the filter for secrets.

import type { Notice } from "../core/errors/notices.ts";
import { OF_INPUT, OF_RESULTS, withoutSecrets } from "../core/secrets/in-values.ts";
import type { SecretMask } from "../core/secrets/secrets.ts";
import type { LedgerClient } from "./ledger.ts";

const MASKED: Notice = {
  code: "SECRET_MASKED",
  message: "What you gave holds a secret, which was replaced by [masked …]. If others have seen it, change it.",
};

export function filteringSecrets(ledger: LedgerClient, load: () => Promise<SecretMask>): LedgerClient {
  return {
    async call(name, given, options) {
      // A search stores nothing, and is how one finds a secret that was stored before it was known as one.
      const input = name === "search" ? given : await withoutSecrets(given, OF_INPUT, load);
      const reply = await ledger.call(name, input, await withoutSecrets(options, OF_RESULTS, load));
      return input === given ? reply : { ...reply, notices: [...reply.notices, MASKED] };
    },
  };
}
