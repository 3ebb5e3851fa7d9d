import { pagePathOf } from "../navigation/navigation.ts";

/** Shows an id, as a link if it has a page. */
export function RefLink({ id }: { id: string }) {
  const path = pagePathOf(id);
  return path ? (
    <a class="ref" href={path}>
      {id}
    </a>
  ) : (
    <code>{id}</code>
  );
}

const ID = /\b((?:T-|(?:note|msg|chronicle|asset|run|report|session):)\d{1,9})(?![\w/-])/;

/** Shows plain text with its ids as links. */
export function LinkedText({ text }: { text: string }) {
  // `split` puts what the pattern captured at the odd places.
  return <>{text.split(ID).map((part, place) => (place % 2 === 1 ? <RefLink key={place} id={part} /> : part))}</>;
}
