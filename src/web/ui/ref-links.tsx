import { pathOf } from "../navigation/navigation.ts";

/** An id, as a link where it has a page. */
export function Ref({ id }: { id: string }) {
  const path = pathOf(id);
  return path ? (
    <a class="ref" href={path}>
      {id}
    </a>
  ) : (
    <code>{id}</code>
  );
}

const ID = /\b((?:T-|(?:note|msg|chronicle|asset|run|report|session):)\d{1,9})(?![\w/-])/;

/** Plain text, in which the ids are links. */
export function Linked({ text }: { text: string }) {
  // `split` puts what the pattern captured at the odd places.
  return <>{text.split(ID).map((part, place) => (place % 2 === 1 ? <Ref key={place} id={part} /> : part))}</>;
}
