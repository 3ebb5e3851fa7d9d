import type { Collections } from "./collections.ts";
import type { Grammar, Syntax } from "./syntax.ts";

/** A test, or a group of them, as its source declares it. */
export interface TestDeclaration {
  kind: "test" | "group";
  name: string;
  /** Is null if the name is only known at run time. */
  literalName: string | null;
  body: Syntax | undefined;
  /** Whether it is marked to be skipped unconditionally. */
  skipped: boolean;
}

export interface ImportBinding {
  /** The name that the import binds. It is `*` for a wildcard, or for an import that is only run for its effects. */
  local: string;
  module: string;
  /** The name that the module gives it, which is "default" for a module's default export. */
  imported: string;
  /** Is true if the import shadows a name that a wildcard or the prelude could have supplied. */
  mayShadow?: boolean;
}

/** What the guard must know of a language and its test frameworks. Patterns are matched against `Syntax.code`. */
export interface Language {
  grammar: Grammar;
  collections: Collections;
  testOf(statement: Syntax): TestDeclaration | undefined;
  /** Returns undefined if the statement is not an import. */
  importsOf(statement: Syntax): ImportBinding[] | undefined;
  /** Lists the names that a declaration introduces. Returns undefined if the statement is not a declaration. */
  declares(statement: Syntax): string[] | undefined;
  /** Whether a declaration takes effect by its name or decoration alone, as a `setUp` method does. */
  runsImplicitly(statement: Syntax): boolean;
  /** Lists the files, without extensions, that a module's name may resolve to. An outside package has none. */
  resolve(module: string, importer: string): string[];
  /** The paths that such a file may have, in the order in which they are tried. */
  pathsOf?(stem: string): string[];
  /** Whether one module is a stricter form of another, so that tests may switch to it. */
  isStricter?(module: string, than: string): boolean;
  /** Modules that only provide mocking, although they are named like a mock. */
  mockingLibraries?: RegExp;
  /** Picks, from a source file with inline tests, the statements that are tests or can affect them. */
  testPartsOf?(statements: readonly Syntax[]): Syntax[];
  /** Whether a statement applies to the tests of other files in its folder, without being imported. */
  reachesOtherFiles?(statement: Syntax, path: string): boolean;
  /** Whether a call of `callee` runs a test once for each row of `list`. */
  takesCases?(callee: string, list: Syntax): boolean;
  /** What makes several tests out of one declaration, such as a list of parameters or a subtest. */
  generatesTests?: RegExp;

  /** The node types of functions. */
  functions: readonly string[];
  /** The node types of loops over a list, whose rows may be test cases. */
  loops: readonly string[];
  /** The node type of an expression that assigns to its `name` field, if the language has one. */
  namedExpression?: string;
  /** Whether a statement makes a name available to other files by a keyword. */
  isExport?(statement: Syntax): boolean;
  /** Statements that leave a test, a loop or a module early. */
  earlyExits: readonly string[];
  /** A statement that does nothing for a test, such as logging. It may be changed or removed. */
  idle: RegExp;
  /** A statement that only checks or logs. */
  observes: RegExp;
  /** A loop over a table of cases. One of the pattern's groups names the table. */
  iterates: RegExp;
  /** What skips a test, or lets it fail. */
  skips: RegExp;
  /** What makes a runner skip all other tests. */
  focuses: RegExp | null;
  /** What ends the process. */
  exits: RegExp;
  /** What swaps real code for a test double, or swallows failures. */
  tampers: RegExp;
  /** A definition that the test framework uses, by its name alone, in place of its own. */
  overrides?: RegExp;
  /** Names that every test shares, so that no added code may write to them. */
  globals?: RegExp;
  /** Assertion libraries other than `assert`, `expect` and `should`. Not even a new test may modify these. */
  assertionLibraries?: RegExp;
  /** What an assignment may write to as ordinary set-up, such as the environment or a test's own state. */
  setUpTargets?: RegExp;
  /** A function that changes its argument in place. The pattern's group names that argument. */
  mutates?: RegExp;
  /** A statement that runs only when its file is run as a program. */
  mainGuard?: RegExp;
  commentTests?: CommentTests;
  /** How ordinary source files can still affect the tests. */
  source?: {
    /** Matches a line that skips whichever test calls it. */
    skipLine?: RegExp;
    /** Whether a command runs the comment tests of source files. `read` gives a file's text, or "" if it is absent. */
    runsCommentTests(command: string, read: (path: string) => Promise<string>): Promise<boolean>;
  };
}

/** Tests that are compared by their lines, such as doc tests, the expected output of examples, and blocks among source. */
export interface CommentTests {
  /** Returns each test as the indices of its lines. */
  find(lines: readonly string[]): number[][];
  /** Of the examples that `find` leaves out, those that are now marked not to run or to fail: the mark's line, before and after. */
  switchedOff?(before: readonly string[], after: readonly string[]): [number, number][];
  /** How many lines at its start tell one test from another. */
  openingLines: number;
  /** Whether lines may be added to a test. They may if it is code, but not if it is expected output. */
  mayGrow: boolean;
  /** Matches the names under which the runner reports them. */
  reportedAs?: RegExp;
}
