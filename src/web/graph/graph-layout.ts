import { Graph, graphlib, layout, type Point } from "@dagrejs/dagre";

interface Size {
  width: number;
  height: number;
}

export interface GraphLayout extends Size {
  boxes: Map<string, Size & { left: number; top: number }>;
  /** Each edge has its SVG path. */
  edges: { from: string; to: string; path: string }[];
}

interface Linked {
  id: string;
  after: string[];
  /** How many lines of remarks its box has. */
  notes: number;
}

const BOX = { width: 232, height: 94 };
const NOTE_HEIGHT = 19;
const MARGIN = 24;

/** Unconnected components are placed side by side up to this width. */
const MAX_ROW_WIDTH = 1400;

function graphOf(tasks: readonly Linked[]): Graph {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 18, ranksep: 64 });
  for (const { id, notes } of tasks) graph.setNode(id, { ...BOX, height: BOX.height + notes * NOTE_HEIGHT });
  for (const { id, after } of tasks) for (const other of after) if (graph.hasNode(other)) graph.setEdge(other, id, {});
  return graph;
}

/** Returns an SVG curve through the points, which is horizontal at each of them. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join("");
}

/** Every other inner point of an edge is where it crosses a column of tasks. */
const passesOf = (graph: Graph, { v, w }: { v: string; w: string }): Point[] =>
  (graph.edge(v, w).points as Point[]).slice(2, -2).filter((_, index) => index % 2 === 0);

/** The library's own size leaves out the edges, which may pass above or below every box. */
function boundsOf(graph: Graph): Size & Point {
  const boxes = graph.nodes().map((id): Size & Point => graph.node(id));
  const xs = boxes.flatMap(({ x, width }) => [x - width / 2, x + width / 2]);
  const ys = [
    ...boxes.flatMap(({ y, height }) => [y - height / 2, y + height / 2]),
    ...graph.edges().flatMap((edge) => passesOf(graph, edge).map(({ y }) => y)),
  ].sort((a, b) => a - b);
  const [x, y] = [Math.min(...xs) - MARGIN, (ys[0] ?? 0) - MARGIN];
  return { x, y, width: Math.max(...xs) + MARGIN - x, height: (ys.at(-1) ?? 0) + MARGIN - y };
}

/** Adds a graph that has been laid out, moved by `origin`. */
function place({ boxes, edges }: GraphLayout, graph: Graph, origin: Point): void {
  const sidesOf = ({ x, y }: Point) =>
    [-1, 1].map((side) => ({ x: origin.x + x + (side * BOX.width) / 2, y: origin.y + y })) as [Point, Point];
  for (const id of graph.nodes()) {
    const [{ x, y }] = sidesOf(graph.node(id));
    const { width, height } = graph.node(id);
    boxes.set(id, { left: x, top: y - height / 2, width, height });
  }
  for (const { v, w } of graph.edges()) {
    const points = [graph.node(v), ...passesOf(graph, { v, w }), graph.node(w)].flatMap(sidesOf).slice(1, -1);
    edges.push({ from: v, to: w, path: curveThrough(points) });
  }
}

/** Lays tasks out from left to right, each after those that it waits for. */
export function layOut(tasks: readonly Linked[]): GraphLayout {
  const whole: GraphLayout = { width: 0, height: 0, boxes: new Map(), edges: [] };
  let origin = { x: 0, y: 0 };
  for (const ids of graphlib.alg.components(graphOf(tasks))) {
    const graph = graphOf(tasks.filter(({ id }) => ids.includes(id)));
    layout(graph);
    const { x, y, width, height } = boundsOf(graph);
    if (origin.x > 0 && origin.x + width > MAX_ROW_WIDTH) origin = { x: 0, y: whole.height - MARGIN };
    place(whole, graph, { x: origin.x - x, y: origin.y - y });
    whole.width = Math.max(whole.width, origin.x + width);
    whole.height = Math.max(whole.height, origin.y + height);
    origin.x += width;
  }
  return whole;
}
