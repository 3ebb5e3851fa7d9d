// The three-way merge of one field.

/**
 * Digests of what each side held when the two last agreed. There are two, since agreeing values can differ, as where a
 * text is cut to fit.
 */
export interface Pair {
  here: string;
  there: string;
}

export type Decision = "keep" | "agree" | "pull" | "push" | "conflict";

export function mergeValue(agreed: Pair, now: Pair, isSame: boolean): Decision {
  const [changedHere, changedThere] = [now.here !== agreed.here, now.there !== agreed.there];
  if (!changedHere && !changedThere) return "keep";
  if (isSame) return "agree";
  if (changedHere && changedThere) return "conflict";
  return changedHere ? "push" : "pull";
}

export interface MemberChange {
  member: string;
  decision: "agree" | "pull" | "push";
  /** Whether both sides are to have it. */
  is_added: boolean;
}

/** A member is either in a set or not, so the two sides can never have changed it in different ways. */
export function mergeSet(agreed: readonly string[], here: readonly string[], there: readonly string[]): MemberChange[] {
  return [...new Set([...agreed, ...here, ...there])].flatMap((member): MemberChange[] => {
    const [was, isHere, isThere] = [agreed.includes(member), here.includes(member), there.includes(member)];
    if (isHere === isThere) return isHere === was ? [] : [{ member, decision: "agree", is_added: isHere }];
    return [{ member, decision: isHere === was ? "pull" : "push", is_added: !was }];
  });
}

export const withMember = (set: readonly string[], member: string, isAdded: boolean): string[] => [
  ...set.filter((one) => one !== member),
  ...(isAdded ? [member] : []),
];
