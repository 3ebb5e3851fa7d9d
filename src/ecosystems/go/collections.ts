import type { Collections } from "../interface/collections.ts";

export const collections: Collections = {
  rowsOf: ({ type, children }) =>
    type === "literal_value"
      ? children.map((node) => ({ node, key: node.type === "keyed_element" ? node.children[0] : undefined }))
      : undefined,
  // A literal has its type before it.
  views: /(?<=^|=|\brange )(map\[.*|[\w.]+)□|\b(maps\.(All|Keys|Values)|slices\.(Sorted|All|Values))\(□\)/,
  loops: /^for [\w ]*(:?=)?range ?□\{/,
};
