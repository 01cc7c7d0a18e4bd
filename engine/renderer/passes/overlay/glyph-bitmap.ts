import type { Path } from 'fontkit';

/** Scanlines for each row of pixels. Horizontal coverage is exact. */
const SCANS_PER_ROW = 8;
const PIECES_PER_CURVE = 12;

type Point = readonly [x: number, y: number];

/** How much of each pixel a glyph covers, from 0 to 255. `left` and `top` are from its origin, with y down. */
export interface GlyphBitmap {
  left: number;
  top: number;
  width: number;
  height: number;
  coverage: Uint8Array;
}

/** De Casteljau's construction, for a curve of any degree. */
function pointAlong(controls: readonly Point[], share: number): Point {
  if (controls.length === 1) return controls[0];
  const between = controls.slice(1).map(([x, y], at): Point => {
    const [fromX, fromY] = controls[at];
    return [fromX + (x - fromX) * share, fromY + (y - fromY) * share];
  });
  return pointAlong(between, share);
}

function polygonsOf({ commands }: Path): Point[][] {
  const polygons: Point[][] = [];
  for (const { command, args } of commands) {
    const points = Array.from({ length: args.length / 2 }, (_, at): Point => [args[at * 2], args[at * 2 + 1]]);
    if (command === 'moveTo') polygons.push([]);
    const polygon = polygons[polygons.length - 1];
    if (points.length < 2) {
      polygon?.push(...points);
      continue;
    }
    const controls = [polygon[polygon.length - 1], ...points];
    for (let piece = 1; piece <= PIECES_PER_CURVE; piece++)
      polygon.push(pointAlong(controls, piece / PIECES_PER_CURVE));
  }
  return polygons;
}

/** The stretches of the line at height `y` that are inside, by the non-zero winding rule. */
function spansAt(polygons: readonly Point[][], y: number): [start: number, end: number][] {
  const crossings: { x: number; turn: number }[] = [];
  for (const polygon of polygons) {
    let [fromX, fromY] = polygon[polygon.length - 1];
    for (const [toX, toY] of polygon) {
      const turn = Number(toY > y) - Number(fromY > y);
      if (turn !== 0) crossings.push({ x: fromX + ((toX - fromX) * (y - fromY)) / (toY - fromY), turn });
      [fromX, fromY] = [toX, toY];
    }
  }
  crossings.sort((a, b) => a.x - b.x);
  let winding = 0;
  return crossings.flatMap(({ x, turn }, at): [number, number][] => {
    winding += turn;
    return winding === 0 ? [] : [[x, crossings[at + 1].x]];
  });
}

/** `outline` is in pixels, with y down. */
export function rasterize(outline: Path): GlyphBitmap {
  if (outline.commands.length === 0) return { left: 0, top: 0, width: 0, height: 0, coverage: new Uint8Array() };
  const { minX, minY, maxX, maxY } = outline.cbox;
  const [left, top] = [Math.floor(minX), Math.floor(minY)];
  const [width, height] = [Math.ceil(maxX) - left, Math.ceil(maxY) - top];
  const polygons = polygonsOf(outline);
  const covered = new Float32Array(width * height);
  for (let scan = 0; scan < height * SCANS_PER_ROW; scan++) {
    const rowStart = Math.floor(scan / SCANS_PER_ROW) * width;
    for (const [start, end] of spansAt(polygons, top + (scan + 0.5) / SCANS_PER_ROW)) {
      for (let x = Math.floor(start); x < end; x++) {
        covered[rowStart + x - left] += Math.min(end, x + 1) - Math.max(start, x);
      }
    }
  }
  const coverage = Uint8Array.from(covered, (sum) => Math.round((255 * sum) / SCANS_PER_ROW));
  return { left, top, width, height, coverage };
}
