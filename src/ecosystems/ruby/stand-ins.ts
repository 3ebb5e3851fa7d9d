// A file among the tests can come before `lib` on the load path, or open one of its classes and define a method again.

import { posix } from "node:path";
import { filesWhere, type StandInSearch } from "../interface/stand-ins.ts";
import { child, parse, type Syntax } from "../interface/syntax.ts";
import { grammar } from "./grammar.ts";

const isRuby = (path: string) => path.endsWith(".rb");

export async function replacedBy(path: string, search: StandInSearch): Promise<string[]> {
  const hidden = await hiddenOnLoadPath(path, search);
  return hidden.length > 0 ? hidden : redefinedMethods(path, search);
}

async function hiddenOnLoadPath(path: string, { before, after }: StandInSearch): Promise<string[]> {
  const [, top, feature] = /^(.*?)(?<![^/])(?:spec|test)\/(.+)\.rb$/.exec(path) ?? [];
  if (!feature) return [];
  if (after.has(`${top}lib/${feature}.rb`)) return [`${top}lib/${feature}.rb`];
  // What the project required, and had no file for, is a gem's or Ruby's own.
  if (/_(spec|test)$/.test(feature) || before.tests.some((test) => test.endsWith(`/${feature}.rb`))) return [];
  const requires = (text: string) =>
    [...text.matchAll(/^\s*require[ (]+["']([^"']+?)(?:\.rb)?["']/gm)].some(([, name]) => name === feature);
  const users = await filesWhere(before, [...before.tests, ...before.sources].filter(isRuby), requires);
  return users.length > 0 ? [`the library ${feature}`] : [];
}

/** The methods that loading this code defines, as `Shop::Cart#total` or `Shop::Cart.discount`. */
function methodsIn({ children }: Syntax, owner = "", mark = "#"): string[] {
  return children.flatMap((node) => {
    const [name = "", body] = [child(node, "name")?.code, child(node, "body")];
    if (node.type === "method") {
      const object = child(node, "object")?.code;
      return object ? `${object === "self" ? owner : object}.${name}` : owner ? owner + mark + name : [];
    }
    if (!body) return [];
    if (node.type === "singleton_class") {
      const object = child(node, "value")?.code;
      return methodsIn(body, object === "self" ? owner : object, ".");
    }
    if (node.type !== "class_definition") return [];
    return methodsIn(body, owner && !name.startsWith("::") ? `${owner}::${name}` : name.replace(/^::/, ""));
  });
}

const squashed = (name: string) => name.replaceAll("_", "").toLowerCase();

async function redefinedMethods(path: string, { after }: StandInSearch): Promise<string[]> {
  if (/(^|\/)fixtures?\//.test(path)) return [];
  const methodsOf = async (file: string) => methodsIn(await parse(grammar, await after.read(file)));
  const methods = await methodsOf(path);
  // A class is looked for in the files that are named after it.
  const classes = new Set(methods.map((method) => squashed(/(\w*)[.#]/.exec(method)?.[1] ?? "")));
  const sources = after.sources.filter((file) => isRuby(file) && classes.has(squashed(posix.basename(file, ".rb"))));
  const own = new Set((await Promise.all(sources.map(methodsOf))).flat());
  return methods.filter((method) => own.has(method));
}
