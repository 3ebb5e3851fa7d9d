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
  actions: ComponentChildren;
  children?: ComponentChildren;
}

/** One item that waits for the person, with the facts and the controls to decide it. */
export function Need({ id, title, space, at, about, actions, children }: NeedProps) {
  const hasSeveralSpaces = useSpaces().all.length > 1;
  const mayWrite = useMayWrite(space);
  return (
    <li class="need" data-item>
      <div class="stack tight">
        <h3>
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
      {mayWrite && <div class="need-actions row end">{actions}</div>}
    </li>
  );
}
