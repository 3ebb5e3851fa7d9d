// The GitHub Action. It runs as three processes, so that the one which runs the change's code has no token.

import { toVouchError } from "../core/errors/errors.ts";
import { showError } from "./present.ts";

const [step] = process.argv.slice(2);
const interruption = new AbortController();

try {
  if (step === "prepare") await (await import("./prepare.ts")).prepare(process.env);
  else {
    // The checks run in process groups of their own, which a cancelled job would leave running.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interruption.abort());
    if (step === "check") await (await import("./check.ts")).check(process.env, interruption.signal);
    else {
      const verdict = await (await import("./report.ts")).report(process.env, interruption.signal);
      process.exitCode = verdict === "verified" ? 0 : 1;
    }
  }
} catch (error) {
  showError(toVouchError(error));
  process.exitCode = 2;
}
