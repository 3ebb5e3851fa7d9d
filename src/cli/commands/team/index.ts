// Commands that connect to a server and manage its tokens.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { PAGING, SPACE } from "../../command-spec/shared-flags.ts";
import { connectControls } from "./controls.ts";
import { renderConnected, renderIdentity, renderNewToken, renderRevoked, renderTokens } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  connect: command({
    operation: "connect",
    usage: "[URL]",
    example: "vouch connect https://vouch.example.com --token @token.txt",
    args: ["url"],
    flags: {
      "--token TEXT": "token",
      "--switch": "switch",
      "--forget": "forget",
      "--bring": "bring",
      ...SPACE,
      "-n, --dry-run": "dry_run",
    },
    controls: connectControls,
    render: renderConnected,
  }),
  whoami: command({ operation: "whoami", usage: "", example: "vouch whoami", render: renderIdentity }),
  "token list": command({
    operation: "list_tokens",
    usage: "",
    example: "vouch token list --all",
    flags: { "-a, --all": "all", ...PAGING },
    render: renderTokens,
  }),
  "token create": command({
    operation: "create_token",
    usage: "NAME",
    example: "vouch token create builder --expires 30d",
    args: ["name"],
    flags: {
      "--person": "person",
      "--for PERSON": "works_for",
      "--role ROLE": "role",
      "--space NAME": "spaces",
      "--expires DURATION": "expires",
    },
    render: renderNewToken,
  }),
  "token revoke": command({
    operation: "revoke_token",
    usage: "TOKEN",
    example: "vouch token revoke token:3",
    args: ["id"],
    render: renderRevoked,
  }),
};
