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
}

const BOX = { width: 232, height: 86 };
const MARGIN = 24;

/** Unconnected components are placed side by side up to this width. */
const MAX_ROW_WIDTH = 1400;

function graphOf(tasks: readonly Linked[]): Graph {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 18, ranksep: 64, marginx: MARGIN, marginy: MARGIN });
  for (const { id } of tasks) graph.setNode(id, { ...BOX });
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

/** Adds a graph that has been laid out, with its corner at `origin`. */
function place({ boxes, edges }: GraphLayout, graph: Graph, origin: Point): void {
  const sidesOf = ({ x, y }: Point) =>
    [-1, 1].map((side) => ({ x: origin.x + x + (side * BOX.width) / 2, y: origin.y + y })) as [Point, Point];
  for (const id of graph.nodes()) {
    const [{ x, y }] = sidesOf(graph.node(id));
    boxes.set(id, { left: x, top: y - BOX.height / 2, ...BOX });
  }
  for (const { v, w } of graph.edges()) {
    // Every other inner point of an edge is where it crosses a column of tasks.
    const passes = (graph.edge(v, w).points as Point[]).slice(2, -2).filter((_, index) => index % 2 === 0);
    const points = [graph.node(v), ...passes, graph.node(w)].flatMap(sidesOf).slice(1, -1);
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
    const { width = 0, height = 0 } = graph.graph();
    if (origin.x > 0 && origin.x + width > MAX_ROW_WIDTH) origin = { x: 0, y: whole.height - MARGIN };
    place(whole, graph, origin);
    whole.width = Math.max(whole.width, origin.x + width);
    whole.height = Math.max(whole.height, origin.y + height);
    origin.x += width;
  }
  return whole;
}
