import type { Grammar, Syntax } from "./syntax.ts";

/** A test, or a group of them, as its source declares it. */
export interface TestDeclaration {
  kind: "test" | "group";
  name: string;
  /** Null for a name that is only known at run time. */
  literalName: string | null;
  body: Syntax | undefined;
  /** Marked to be skipped whatever the circumstances. */
  skipped: boolean;
}

export interface Binding {
  /** The name that it makes available. `*` where it brings in many, or runs only for its effects. */
  local: string;
  module: string;
  imported: string;
}

/** What the guard must know of a language and its test frameworks. Patterns are matched against `Syntax.code`. */
export interface Language {
  grammar: Grammar;
  testOf(statement: Syntax): TestDeclaration | undefined;
  /** Undefined for a statement that is no import. */
  importsOf(statement: Syntax): Binding[] | undefined;
  /** The names that a declaration introduces. Undefined for a statement that is none. */
  declares(statement: Syntax): string[] | undefined;
  /** Whether a declaration takes effect by its name or decoration alone, as a `setUp` method does. */
  runsImplicitly(statement: Syntax): boolean;
  /** The files, without their extensions, that a module's name may stand for. None for a package from outside. */
  resolve(module: string, importer: string): string[];
  functions: readonly string[];
  /** Statements that leave a test, a loop or a module early. */
  leaves: readonly string[];
  /** A statement that only checks or logs. */
  observes: RegExp;
  /** Where a list that the pattern's first group names, or that follows it, is a table of cases. */
  iterates: RegExp;
  skips: RegExp;
  /** What makes a runner pass over other tests. */
  focuses: RegExp | null;
  exits: RegExp;
  /** What swaps real code for a stand-in, or swallows failures. */
  tampers: RegExp;
  /** A definition that the test framework uses, by its name alone, in place of its own. */
  overrides?: RegExp;
  /** Tests that live in comments, each as its lines. */
  commentTests?(lines: readonly string[]): number[][];
}
