import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "../../src/web/graph/graph-layout.ts";

const taskLists = fc
  .array(fc.uniqueArray(fc.nat(11), { maxLength: 5 }), { minLength: 1, maxLength: 12, size: "max" })
  .map((links) =>
    links.map((after, id) => ({
      id: `T-${id}`,
      after: after.filter((n) => n < id).map((n) => `T-${n}`),
      notes: id % 3,
    })),
  );

test("every box and every line of a graph lies within its picture", () => {
  const isWhole = (tasks) => {
    const { width, height, boxes, edges } = layOut(tasks);
    const corners = [...boxes.values()].flatMap((box) => [
      box.left,
      box.top,
      box.left + box.width,
      box.top + box.height,
    ]);
    const points = edges.flatMap(({ path }) => path.match(/-?[\d.]+/g).map(Number));
    const outside = [...corners, ...points].filter((at, index) => at < 8 || at > (index % 2 ? height : width) - 8);
    expect(outside).toEqual([]);
  };
  fc.assert(fc.property(taskLists, isWhole), { numRuns: 60, seed: 1 });
});
