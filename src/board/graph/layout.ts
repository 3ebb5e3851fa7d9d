import { Graph, layout, type Point } from "@dagrejs/dagre";

export interface Layout {
  width: number;
  height: number;
  boxes: Map<string, { left: number; top: number; width: number; height: number }>;
  /** Each with its SVG path. */
  edges: { from: string; to: string; path: string }[];
}

const BOX = { width: 232, height: 86 };

/** A curve through the points that leaves and meets each of them level. */
function curveThrough([first, ...rest]: Point[]): string {
  let last = first as Point;
  const curves = rest.map((point) => {
    const middle = (last.x + point.x) / 2;
    const curve = `C${middle} ${last.y} ${middle} ${point.y} ${point.x} ${point.y}`;
    last = point;
    return curve;
  });
  return `M${first?.x} ${first?.y}${curves.join("")}`;
}

/** Lays tasks out from left to right, each after those that it waits for. */
export function layOut(tasks: readonly { id: string; after: string[] }[]): Layout {
  const graph = new Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 18, ranksep: 64, marginx: 24, marginy: 24 });
  for (const { id } of tasks) graph.setNode(id, { ...BOX });
  for (const { id, after } of tasks) for (const other of after) if (graph.hasNode(other)) graph.setEdge(other, id, {});
  layout(graph);

  const side = (id: string, which: -1 | 1): Point => ({
    x: graph.node(id).x + (which * BOX.width) / 2,
    y: graph.node(id).y,
  });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: new Map(tasks.map(({ id }) => [id, { left: side(id, -1).x, top: side(id, -1).y - BOX.height / 2, ...BOX }])),
    edges: graph.edges().map(({ v, w }) => {
      // Only an edge that passes other tasks needs its bends.
      const bends: Point[] = graph.edge(v, w).points.slice(2, -2);
      const around = bends.flatMap(({ x, y }, place) =>
        place % 2 === 0 ? [-1, 1].map((which) => ({ x: x + (which * BOX.width) / 2, y })) : [],
      );
      return { from: v, to: w, path: curveThrough([side(v, 1), ...around, side(w, -1)]) };
    }),
  };
}
