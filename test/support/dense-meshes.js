/** A square from -1 to 1 that faces +z, of `side` by `side` quads. `heightAt` takes a column and a row. */
export function grid(side, heightAt = () => 0) {
  const points = Array.from({ length: (side + 1) ** 2 }, (_, at) => [at % (side + 1), Math.floor(at / (side + 1))]);
  const quadAt = ([x, y], at) =>
    x < side && y < side ? [0, 1, side + 1, 1, side + 2, side + 1].map((n) => at + n) : [];
  return {
    positions: Float32Array.from(points.flatMap(([x, y]) => [(2 * x) / side - 1, (2 * y) / side - 1, heightAt(x, y)])),
    normals: Float32Array.from(points.flatMap(() => [0, 0, 1])),
    indices: Uint32Array.from(points.flatMap(quadAt)),
  };
}

/** The same triangles, each with vertices of its own. */
export function unindexed({ indices, ...attributes }) {
  const count = attributes.positions.length / 3;
  const expand = (values, width) =>
    values.constructor.from(
      { length: indices.length * width },
      (_, at) => values[indices[Math.floor(at / width)] * width + (at % width)],
    );
  return Object.fromEntries(
    Object.entries(attributes).map(([name, values]) => [name, expand(values, values.length / count)]),
  );
}
