import { FilesWanted, type SourceFiles } from "../../core/operation/source-files.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { Environment } from "../../system/environment/environment.ts";
import type { Checkout } from "../repository/repository.ts";

/** A client that reads the repository files which a call turns out to need, and calls again. */
export function withSourceFiles(ledger: LedgerClient, checkout: Checkout | null, env: Environment): LedgerClient {
  if (!checkout) return ledger;
  return {
    async call(name, input, options) {
      const files: SourceFiles = [];
      for (;;) {
        try {
          return await ledger.call(name, input, { ...options, files });
        } catch (error) {
          if (!(error instanceof FilesWanted)) throw error;
          files.push(...(await (await import("./read-source-files.ts")).sourceFiles(checkout, env, error.paths)));
        }
      }
    },
  };
}
