const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z";
const SHIELD = "M8 1.5l5.5 2v4.2c0 3.2-2.2 5.6-5.5 6.8-3.3-1.2-5.5-3.6-5.5-6.8V3.5z";

/** Strokes on a 16 by 16 grid. Every status and state has its own shape, so none depends on colour. */
const SHAPES = {
  triage:
    "M6 2.1a6.25 6.25 0 0 1 4 0M13.9 6a6.25 6.25 0 0 1 0 4M10 13.9a6.25 6.25 0 0 1-4 0M2.1 10a6.25 6.25 0 0 1 0-4",
  todo: RING,
  doing: `${RING}M8 5v6a3 3 0 0 0 0-6zM9.3 6v4`,
  blocked: "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM5.25 8h5.5",
  review:
    "M1.25 8S3.75 3.25 8 3.25 14.75 8 14.75 8 12.25 12.75 8 12.75 1.25 8 1.25 8zM8 6.25a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5z",
  passed: `${RING}M5.4 8.2l1.8 1.8 3.4-3.8`,
  failed: `${RING}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  cancelled: `${RING}M3.7 12.3l8.6-8.6`,
  stale: `${RING}M8 4.75V8l2.2 1.4`,
  missing: `${RING}M7.9 8h.2`,
  unavailable: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  question: `${RING}M6.3 6.4A1.75 1.75 0 1 1 8 8.3v.6M8 11.1v.01`,
  verified: `${SHIELD}M5.6 8l1.7 1.7 3.1-3.4`,
  unverified: `${SHIELD}M6 7.75h4`,
  regressed: "M1.75 4l4.5 4.5 2.5-2.5 5.5 5.5M14.25 7.75v3.75H10.5",
  inbox: "M2 9l1.8-6h8.4L14 9v4H2zM2 9h3.5l1 1.75h3l1-1.75H14",
  columns: "M2 2.5h3v11H2zM6.5 2.5h3v7h-3zM11 2.5h3v9h-3z",
  graph: "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5",
  talk: "M2 3h12v8H7.5L4.5 13.75V11H2z",
  note: "M3.25 1.75h6l3.5 3.5v9h-9.5zM5.75 8h4.5M5.75 11h3",
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5zM10.5 10.5L14 14",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  move: "M2.5 8h11M9.5 4l4 4-4 4",
  edit: "M2.5 13.5l.7-3.2 8-8 2.5 2.5-8 8z",
  tick: "M3 8.5l3.2 3.2L13 4.5",
  download: "M8 2v8.5M4.5 7L8 10.5 11.5 7M2.5 13.5h11",
};

export type IconName = keyof typeof SHAPES;

export function Icon({ name, class: more = "" }: { name: IconName; class?: string }) {
  return (
    <svg class={`icon ${more}`} viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
      <path d={SHAPES[name]} />
    </svg>
  );
}
