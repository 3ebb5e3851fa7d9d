import { fileURLToPath } from "node:url";

/** `npm ci` in this folder installs them. */
export const PACKAGES = fileURLToPath(new URL("../../support/javascript-runners/node_modules", import.meta.url));

export const PROBES = Object.fromEntries(
  ["jest", "mocha", "nx", "turbo"].map((name) => [name, ["test", "-x", `${PACKAGES}/.bin/${name}`]]),
);
