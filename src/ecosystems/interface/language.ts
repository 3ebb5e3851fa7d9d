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
  /** The name that the module gives it, which is "default" for a module's default export. */
  imported: string;
  /** Set where it takes over a name that a wildcard or the prelude could have supplied. */
  mayShadow?: boolean;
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
  /** The paths that such a file may have, in the order in which they are tried. */
  pathsOf?(stem: string): string[];
  /** Whether one module is a stricter form of another, so that tests may change over to it. */
  isStricter?(module: string, than: string): boolean;
  /** Modules that only provide mocking, although they are named like a mock. */
  mockingLibraries?: RegExp;
  /** Of a source file that holds tests, the statements that are tests or can reach into them. */
  testPartsOf?(statements: readonly Syntax[]): Syntax[];
  /** Whether a statement applies to the tests of other files in its folder, without being imported. */
  reachesOtherFiles?(statement: Syntax, path: string): boolean;
  /** Whether a call of `callee` runs a test once for each row of `list`. */
  takesCases?(callee: string, list: Syntax): boolean;
  /** The node types of functions. */
  functions: readonly string[];
  /** Statements that leave a test, a loop or a module early. */
  leaves: readonly string[];
  /** A statement that does nothing for a test, such as logging. It may be changed or removed. */
  idle: RegExp;
  /** A statement that only checks or logs. */
  observes: RegExp;
  /** A loop over a table of cases. One of the pattern's groups names the table. */
  iterates: RegExp;
  /** What skips a test, or lets it fail. */
  skips: RegExp;
  /** What makes a runner pass over other tests. */
  focuses: RegExp | null;
  /** What ends the process. */
  exits: RegExp;
  /** What swaps real code for a stand-in, or swallows failures. */
  tampers: RegExp;
  /** A definition that the test framework uses, by its name alone, in place of its own. */
  overrides?: RegExp;
  /** Names that every test shares, so that no added code may write to them. */
  globals?: RegExp;
  /** Assertion libraries, beyond `assert`, `expect` and `should`. Not even a new test may write into these. */
  assertionLibraries?: RegExp;
  /** What an assignment may write to as ordinary set-up, such as the environment or a test's own state. */
  setUpTargets?: RegExp;
  /** A function that changes its argument in place. The pattern's group names that argument. */
  mutates?: RegExp;
  /** A statement that runs only when its file is run as a program. */
  mainGuard?: RegExp;
  commentTests?: CommentTests;
  /** How source files that are no tests can still bear on the tests. */
  source?: {
    /** Matches a line that skips whichever test calls it. */
    skipLine: RegExp;
    /** Whether a command runs the comment tests of source files. `read` gives a file's text, or "" if it is absent. */
    runsCommentTests(command: string, read: (path: string) => Promise<string>): Promise<boolean>;
  };
}

/** Tests that live in comments, such as doc tests and the expected output of examples. */
export interface CommentTests {
  /** Each test, as the indices of its lines. */
  find(lines: readonly string[]): number[][];
  /** How many lines at its start tell one test from another. */
  openingLines: number;
  /** Whether lines may be added to a test, as they may where it is code and not expected output. */
  mayGrow: boolean;
}
