// Commands that sign and verify attestations.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { renderAttested, renderVerification } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  attest: command({
    operation: "attest",
    usage: "ID|COMMIT",
    example: "vouch attest T-1 --output T-1.intoto.jsonl",
    args: ["task"],
    flags: { "--landing": "landing", "--key FILE": "key", "-o, --output FILE": "output" },
    render: renderAttested,
    bytes: ({ output, envelope }) => (output === null ? Buffer.from(`${JSON.stringify(envelope)}\n`) : undefined),
    isYes: ({ result }) => result === "PASSED",
  }),
  "attest verify": command({
    operation: "verify_attestation",
    usage: "FILE --key PUBLIC | COMMIT",
    example: "vouch attest verify T-1.intoto.jsonl --key signing-key.pub",
    args: ["file"],
    flags: { "--key PUBLIC": "key" },
    render: renderVerification,
    isYes: ({ passed }) => passed,
  }),
};
