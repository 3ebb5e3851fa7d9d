/** Thrown by what prints an export once nobody reads on, as after `| head`. That is no failure. */
export class ReaderGone extends Error {}
