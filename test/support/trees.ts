import { fileFromBytes } from "../../src/checkout/content/content.ts";

/** Content in memory, from texts by their paths. */
export const treeOf = (files) =>
  new Map(Object.entries(files).map(([path, text]) => [path, fileFromBytes(Buffer.from(text))]));
