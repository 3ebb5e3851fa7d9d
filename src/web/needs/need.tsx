import type { ComponentChildren } from "preact";
import { useMayWrite } from "../data/login.ts";
import { pagePathOf } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { Ago } from "../ui/time.tsx";

interface NeedProps {
  id: string;
  title: string;
  space: string;
  at: string;
  about?: ComponentChildren;
  /** Goes before the title. */
  lead?: ComponentChildren;
  actions: ComponentChildren;
  /** Controls for what is only the person's own, which a read-only member has too. */
  ownActions?: ComponentChildren;
  /** Changes whenever what the actions decide on does. */
  version?: string | number;
  children?: ComponentChildren;
}

/** One item that waits for the person, with the facts and the controls to decide it. */
export function Need({ id, title, space, at, about, lead, actions, ownActions, version, children }: NeedProps) {
  const hasSeveralSpaces = useSpaces().all.length > 1;
  const mayWrite = useMayWrite(space);
  return (
    <li class="need" data-item>
      <div class="stack tight">
        <h3>
          {lead}
          <a href={pagePathOf(id)}>{title}</a>
        </h3>
        <p class="byline">
          <span class="id">{id}</span>
          {about}
          {hasSeveralSpaces && <span class="tag">{space}</span>}
          <Ago at={at} />
        </p>
      </div>
      <div class="need-body stack">{children}</div>
      <div class="need-actions row end" data-decides={`${id} ${at} ${version}`}>
        {ownActions}
        {mayWrite && actions}
      </div>
    </li>
  );
}
