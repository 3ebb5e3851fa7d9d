// Commands that manage and sum up spaces.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { modelControls } from "../../command-spec/controls.ts";
import { PAGING, PROFILE } from "../../command-spec/shared-flags.ts";
import { renderMembership, renderSpaceContext, renderSpaces } from "./render.ts";
import { renderRecap } from "./render-recap.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  "space list": command({
    operation: "list_spaces",
    usage: "",
    example: "vouch space list",
    flags: PAGING,
    render: renderSpaces,
  }),
  "space create": command({
    operation: "create_space",
    usage: "NAME",
    example: 'vouch space create billing --about "Invoices and refunds"',
    args: ["space"],
    flags: { "--about TEXT": "about" },
    render: renderMembership("Made and joined"),
  }),
  "space join": command({
    operation: "join_space",
    usage: "[NAME]",
    example: "vouch space join billing --name release",
    args: ["space"],
    flags: { "--name LABEL": "name" },
    render: renderMembership("Joined"),
  }),
  "space leave": command({
    operation: "leave_space",
    usage: "[NAME]",
    example: "vouch space leave billing",
    args: ["space"],
    render: renderMembership("Left"),
  }),
  "space context": command({
    operation: "get_space_context",
    usage: "[NAME]",
    example: "vouch space context",
    args: ["space"],
    render: renderSpaceContext,
  }),
  "space recap": command({
    operation: "get_recap",
    usage: "[NAME]",
    example: "vouch space recap",
    args: ["space"],
    flags: { "--plain": "plain" },
    render: renderRecap,
  }),
  "space summarize": command({
    operation: "write_recap",
    usage: "[NAME]",
    example: "vouch space summarize",
    args: ["space"],
    flags: PROFILE,
    controls: modelControls,
    render: renderRecap,
  }),
};
