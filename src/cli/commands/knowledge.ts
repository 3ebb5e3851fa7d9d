import { CATCHING_UP } from "./catching-up.ts";
import { SOURCES } from "./sources.ts";
import { TALKING } from "./talking.ts";

/** The everyday commands' bundle leaves these out. */
export const KNOWLEDGE_GROUPS = { "Catching up": CATCHING_UP, Sources: SOURCES, Talking: TALKING };
