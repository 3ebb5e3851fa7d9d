// What an ecosystem tells the guard about its source, so that one analysis can read what any language does with its input.

import type { Syntax } from "../syntax.ts";

/** What a node does. The guard finds its parts by their fields and their order. */
export type Role =
  | "number"
  /** Text that the grammar does not list among its strings, such as a character or a symbol. */
  | "word"
  | "name"
  | "list"
  | "pair"
  /** A pattern that takes fields out of a value. */
  | "fields"
  | "call"
  | "member"
  | "index"
  | "operation"
  | "if"
  | "switch"
  | "arm"
  /** Several labels of one arm. */
  | "alternatives"
  | "block"
  | "loop"
  | "return"
  | "assignment"
  /** A statement that works like a call of its keyword, such as `assert` or `echo`. */
  | "command"
  /** A node that means the same as its last part, such as a cast. */
  | "wrapper";

/** Code that has no business in source. Its patterns are matched against `Syntax.code` with the short strings left in. */
export interface Sign {
  does: "reads-runner" | "reads-stack" | "patches-assertions" | "equals-anything" | "forces-status";
  code: RegExp;
  /** What its function must hold too. */
  beside?: RegExp;
}

/** Unless a comment says otherwise, a pattern matches the last name of a function that is called. */
export interface SourceRules {
  /** The node types of each role, with spaces between them. */
  nodes: Partial<Record<Role, string>>;
  /** Rewrites what the grammar leaves unparsed. Every line stays where it is. */
  prepare?(text: string): string;
  /** Whether a block's last expression is its value. */
  returnsLast?: boolean;
  /** Types and functions that only build a value from their arguments, or change its type. */
  builds: RegExp;
  /** Functions that say whether two values are equal. */
  equals: RegExp;
  /** Functions that give 0 for two equal values. */
  orders?: RegExp;
  /** Assertions that compare two values, or that take a condition. */
  asserts: RegExp;
  /** Matches the code of an assertion that the calls within it raise an error. */
  expectsError?: RegExp;
  /** Which statement of its block has those calls, where the assertion itself does not. */
  errorFrom?: "previous" | "last";
  /** Matches the code of a statement that ends its function with an error. */
  raises: RegExp;
  /** The names under which a statement, such as a fixture, gives the result of its function to the tests around it. */
  provides?(statement: Syntax): string[];
  prints: RegExp;
  /** Functions that read a file. */
  reads: RegExp;
  /** The methods that assertions compare by, each with the result that means "equal". */
  equality: Readonly<Record<string, "true" | "false" | "0">>;
  /** Matches the code of a condition that asks for nothing but the type of a value. */
  checksType?: RegExp;
  /** Matches the code of a call that ends the process as a success. */
  exits: RegExp;
  /** Matches the code of a function that runs when its file is loaded. */
  runsOnLoad?: RegExp;
  /** Whether tests get the source files of their folder without importing them. */
  sharesFolder?: boolean;
  signs: readonly Sign[];
  /** Matches the text of any line that may hold a sign or an exit. Other lines need no parse. */
  cues: RegExp;
  /** Matches the path of code that builds or tests the project, and so may know its tests. */
  tooling?: RegExp;
}
