import { join } from "node:path";
import { API, isUnionType, TypeFlags } from "typescript/sync";
import { PROJECT_ROOT } from "../support/sandbox.ts";

/** Deeper than this, a reply holds mostly what other replies have at their top. */
const DEPTH = 3;

/** What the compiler says of the library: the names that it exports, and the paths and named values of the fields in each reply. */
export function declared() {
  const api = new API({ cwd: PROJECT_ROOT });
  try {
    const [project] = api
      .createSnapshot({ openProjects: [join(PROJECT_ROOT, "test/release/tsconfig.json")] })
      .getProjects();
    const { checker, program } = project;
    const exportsOf = (path) =>
      checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(join(PROJECT_ROOT, path))));
    const known = new Map();

    function pathsIn(type, depth) {
      const key = `${type.id} ${depth}`;
      if (!known.has(key)) known.set(key, [...new Set(findPaths(type, depth))]);
      return known.get(key);
    }

    function findPaths(type, depth) {
      // The codes of notices are listed once, and not with every reply.
      if (type.id === types.AnyNoticeCode.id) return [];
      if (isUnionType(type)) return type.getTypes().flatMap((member) => pathsIn(member, depth));
      if (type.flags & TypeFlags.StringLiteral) return /^\S+$/.test(type.value) ? [`=${type.value}`] : [];
      if (depth === 0 || !(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return [];
      if (checker.isArrayLikeType(type)) {
        const items = checker.getIndexInfosOfType(type).map(({ valueType }) => valueType);
        // A JSON value is a list of itself.
        known.set(`${type.id} ${depth}`, []);
        return items.flatMap((item) => pathsIn(item, depth));
      }
      return checker.getPropertiesOfType(type).flatMap((field) => {
        const inner = pathsIn(checker.getTypeOfSymbol(field), depth - 1);
        return [field.name, ...inner.map((path) => `${field.name}${path.startsWith("=") ? "" : "."}${path}`)];
      });
    }

    const types = Object.fromEntries(
      exportsOf("test/release/types.ts").map((symbol) => [symbol.name, checker.getDeclaredTypeOfSymbol(symbol)]),
    );
    const each = (table) =>
      checker.getPropertiesOfType(table).map((field) => [field.name, pathsIn(checker.getTypeOfSymbol(field), DEPTH)]);
    return {
      exports: exportsOf("src/index.ts").map(({ name }) => name),
      replies: each(types.Replies),
      options: each(types.Options),
      errorCodes: types.Code.getTypes().map(({ value }) => value),
    };
  } finally {
    api.close();
  }
}
