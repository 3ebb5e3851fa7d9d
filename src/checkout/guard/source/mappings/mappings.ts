// The places where source gives a fixed result for a fixed key: branches, arms and the rows of tables.

import type { Span, Term } from "../terms.ts";
import type { Value } from "../values.ts";
import type { Key } from "./conditions.ts";

export interface Mapping {
  key: Key;
  /** Is undefined where a branch works its result out. */
  result: Value | undefined;
  form: "branch" | "case" | "table";
  /** How many keys lead to this same place. */
  siblings: number;
  /** The function that it decides, or the whole file. */
  holder: Term;
  spans: Span[];
}
