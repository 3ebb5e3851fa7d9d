// Cursor's agent, which is recognised as a caller and has no hooks.

import type { Harness } from "../interface/interface.ts";

export const cursor: Harness = { variables: { markers: ["CURSOR_AGENT"] } };
