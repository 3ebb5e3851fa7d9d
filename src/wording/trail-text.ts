import type { Trail } from "../core/task/trail.ts";
import { refText } from "../core/task/trail.ts";
import { joined } from "../util/text/text.ts";

export function trailText({ what, why, refs = [], proof, remaining = [], revises }: Trail): string {
  const labelled = (label: string, items: string[] = []) => items.length > 0 && `${label}: ${items.join(", ")}`;
  const parts = [
    what,
    why && `why: ${why}`,
    ...refs.map(refText),
    labelled("checked", proof?.checked),
    labelled("not checked", proof?.not_checked),
  ];
  return joined([...parts, labelled("remaining", remaining), revises && `corrects ${revises}`], "; ");
}
