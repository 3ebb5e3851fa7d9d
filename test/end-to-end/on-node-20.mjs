// The conformance suite imports `fs.globSync`, which is new in Node 22, for a command that is not used here.
import { register } from "node:module";

const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

const fs = asModule('export * from "node:fs"; export { default } from "node:fs"; export const globSync = undefined;');

register(
  asModule(`export const resolve = (name, context, next) =>
    next(name === "fs" && context.parentURL.includes("/conformance/dist/") ? ${JSON.stringify(fs)} : name, context);`),
);
