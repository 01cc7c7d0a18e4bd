// What the kernels must compute, one object at a time and in doubles.
import { mat3d, mat4d, quatd, vec3d } from 'wgpu-matrix';

const at = (column, row, width) => [...column.subarray(row * width, (row + 1) * width)];
const liveRow = (id, ids) => (ids[id % 2 ** 20] === id ? id % 2 ** 20 : undefined);
const fromRows = (words) => mat4d.transpose([...words, 0, 0, 0, 1]);
const toRows = (matrix) => [...mat4d.transpose(matrix).subarray(0, 12)];

function placement({ origin }, { position, rotation }, row) {
  const turn = mat4d.fromQuat(quatd.normalize(at(rotation, row, 4)));
  return mat4d.setTranslation(turn, vec3d.subtract(at(position, row, 3), origin));
}

export function objectOf(scene, { columns, prefab }, row, part) {
  const { meshes, materials } = scene.source;
  let matrix = mat4d.scale(placement(scene, columns, row), at(columns.scale, row, 3));
  if (columns.$basis) {
    const lines = [0, 1, 2].map((line) => [...at(columns.$basis, row * 3 + line, 3), matrix[12 + line]]);
    matrix = fromRows(lines.flat());
  }
  let ids = [columns.mesh[row], columns.material[row]];
  if (prefab.parts.length > 0) {
    const words = at(prefab.parts, part, 14);
    [matrix, ids] = [mat4d.multiply(matrix, fromRows(words.slice(0, 12))), words.slice(12)];
  }
  const rows = [liveRow(ids[0], meshes.id), liveRow(ids[1], materials.id)];
  const [mesh, material] = rows.includes(undefined) ? [0, 0] : rows;
  const [x, y, z, radius] = at(meshes.sphere, mesh, 4);
  const isDrawn = columns.alive[row] !== 0 && columns.visible[row] !== 0 && matrix.every(Number.isFinite);
  const tenBits = (value) => Math.round(Math.fround(Math.min(Math.max(value, 0), 1) * 1023));
  return {
    isDrawn,
    mesh: isDrawn ? mesh : 0,
    material:
      material + tenBits(Math.fround(1 - columns.tintAlpha[row])) * 2 ** 20 + (columns.castShadow[row] ? 2 ** 30 : 0),
    rows: toRows(matrix),
    tint: at(columns.tint, row, 3).reduce((bits, value, index) => bits | (tenBits(value) << (10 * index)), 0),
    centre: [...vec3d.transformMat4([x, y, z], matrix)],
    reach: (direction) => radius * vec3d.length(vec3d.transformMat4Upper3x3(vec3d.normalize(direction), matrix)),
    mirrored: mat3d.determinant(mat3d.fromMat4(matrix)) < 0 ? 1 : 0,
  };
}

/** Reads one row of a cell's whole record, as the GPU does. A row that is not drawn gives undefined. */
export function expandRecord(record, count, row) {
  const bits = new Uint32Array(record.buffer, record.byteOffset, record.length);
  if (bits[row] === 0xffffffff) return undefined;
  const across = (first) => [0, 1, 2].map((word) => record[(first + word) * count + row]);
  const position = across(0);
  let rows = position.flatMap((part, line) => [...across(3 + line * 3), part]);
  if (record.length === 14 * count) {
    const turn = mat4d.fromQuat(quatd.normalize(at(record.subarray(3 * count), row, 4)));
    rows = toRows(mat4d.scale(mat4d.setTranslation(turn, position), at(record.subarray(7 * count), row, 3)));
  }
  const rest = record.length - 4 * count;
  const data = at(record.subarray(rest + 2 * count), row, 2);
  return { rows, material: bits[rest + row], tint: bits[rest + count + row], data };
}

export function lightOf(scene, { columns, prefab }, row, light) {
  const shape = at(prefab.lights, light, 16);
  const matrix = placement(scene, columns, row);
  const isOn = columns.alive[row] !== 0 && columns.visible[row] !== 0 && matrix.every(Number.isFinite);
  if (!isOn) return undefined;
  return [
    [...vec3d.transformMat4(shape, matrix), shape[3]],
    [...vec3d.multiply(shape.slice(4), at(columns.lightColor, row, 3)), shape[7]],
    [...vec3d.transformMat4Upper3x3(shape.slice(8), matrix), shape[11]],
    shape.slice(12),
  ].flat();
}

export const touches = (planes, [x, y, z, radius]) =>
  [0, 1, 2, 3, 4].every((plane) => vec3d.dot(at(planes, plane, 4), [x, y, z]) + planes[plane * 4 + 3] >= -radius);

/** With no cells' boxes: every object is asked. Returns `[keyAndMirror, mesh, object]`, in drawing order. */
export function drawsOf({ world, meshes }, view, partition, partitions) {
  const draws = [];
  for (let cell = partition; cell < world.cellCount; cell += partitions) {
    for (let object = cell * 256; object < cell * 256 + world.cells.count[cell]; object++) {
      const sphere = at(world.objects.sphere, object, 4);
      let mesh = world.objects.mesh[object];
      while (vec3d.distanceSq(sphere, view.eye) > meshes.lodLimit[mesh] * sphere[3] ** 2) mesh = meshes.coarser[mesh];
      const pipelineKey = view.pipelineKeys[world.objects.material[object]];
      if (mesh === 0 || pipelineKey >= view.keyCount || sphere[3] < view.smallestRadius) continue;
      if (view.isShadowMap && !world.objects.castShadow[object]) continue;
      if (world.objects.layers[object] & view.layers && touches(view.planes, sphere))
        draws.push([pipelineKey * 2 + world.objects.mirrored[object], mesh, object]);
    }
  }
  return draws.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}
