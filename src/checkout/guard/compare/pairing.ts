import { diffArrays } from "diff";
import type { Language } from "../../../ecosystems/interface/language.ts";
import type { Syntax } from "../../../ecosystems/interface/syntax.ts";

type KeyOf = (statement: Syntax) => string | undefined;

/**
 * Pairs each old statement with the new one that it became: by the same code, then by the same name, then by the same
 * kind of statement. If order matters, a statement that was only moved gets no partner.
 */
export function pairStatements(
  before: readonly Syntax[],
  after: readonly Syntax[],
  language: Language,
  ordered: boolean,
): Map<Syntax, Syntax> {
  const partners = ordered ? inSameOrder(before, after) : new Map<Syntax, Syntax>();
  const unpaired = () => {
    const taken = new Set(partners.values());
    return {
      old: before.filter((statement) => !partners.has(statement)),
      fresh: after.filter((statement) => !taken.has(statement)),
    };
  };
  const left = unpaired();
  const freshForms = new Set(left.fresh.map(({ form }) => form));
  const displaced = new Set(
    left.old
      .filter((statement) => ordered && freshForms.has(statement.form) && !canMove(statement, language))
      .map(({ form }) => form),
  );

  function match(keyOf: KeyOf): void {
    const { old, fresh } = unpaired();
    const candidates = new Map<string | undefined, Syntax[]>();
    for (const statement of fresh.filter(({ form }) => !displaced.has(form))) {
      const key = keyOf(statement);
      if (key && !candidates.get(key)?.push(statement)) candidates.set(key, [statement]);
    }
    for (const statement of old) {
      const partner = candidates.get(keyOf(statement))?.shift();
      if (partner) partners.set(statement, partner);
    }
  }

  const { testOf, declares } = language;
  const isNamed = (statement: Syntax) => Boolean(testOf(statement) ?? declares(statement)?.length);
  match(({ form }) => form);
  match((statement) =>
    testOf(statement) ? `${testOf(statement)?.kind} ${testOf(statement)?.name}` : declares(statement)?.join(),
  );
  // A test that is still unpaired was renamed if it has the same body or, for a group, the same first member.
  match((statement) => (testOf(statement)?.body?.children.length ? testOf(statement)?.body?.form : undefined));
  match((statement) =>
    testOf(statement)?.kind === "group"
      ? testOf(statement)
          ?.body?.children.map((inner) => testOf(inner)?.name)
          .find(Boolean)
      : undefined,
  );
  match((statement) =>
    isNamed(statement) ? undefined : `${statement.type} ${statement.code.slice(0, 80).split(/[({]/, 2)}`,
  );
  match((statement) => (isNamed(statement) ? undefined : `${statement.type} ${statement.code.split(/\W/, 1)}`));
  return partners;
}

/** A subtest means the same wherever it is in its parent. */
const canMove = (statement: Syntax, language: Language) => language.testOf(statement) !== undefined;

function inSameOrder(before: readonly Syntax[], after: readonly Syntax[]): Map<Syntax, Syntax> {
  const partners = new Map<Syntax, Syntax>();
  const formsOf = (block: readonly Syntax[]) => block.map(({ form }) => form);
  let [i, j] = [0, 0];
  for (const { added, removed, count } of diffArrays(formsOf(before), formsOf(after))) {
    for (let k = 0; k < count && !added && !removed; k++) partners.set(before[i + k] as Syntax, after[j + k] as Syntax);
    if (!added) i += count;
    if (!removed) j += count;
  }
  return partners;
}
