import { describe, expect, onTestFinished, test } from 'vitest';
import { kernels } from '../../dist/engine/gpu/addon.js';
import { Change } from '../../dist/engine/gpu/kernels.js';
import { failure } from '../support/common.js';
import { drawsOf, expandRecord, lightOf, objectOf, touches } from './kernel-reference.js';
import { createTables, shared } from './kernel-scene.js';

const packed = (spans) => Uint32Array.from(spans.flat());
const isNear = (found, wanted) => wanted.every((value, index) => Math.abs(found[index] - value) < 1e-3);
const refusal = failure('BAD_ARGUMENT');

function transformed(options) {
  const tables = createTables({ seed: 1, count: 1500, ...options });
  kernels.transformObjects(tables.scene, tables.group, packed(tables.spans), tables.records);
  kernels.transformLights(tables.scene, tables.group, packed(tables.lightSpans));
  return tables;
}

const bitsOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength).toString('base64');
const allBitsOf = (tables) =>
  Object.fromEntries(Object.entries(tables).map(([name, column]) => [name, bitsOf(column)]));

/** What the last transform sent for each cell. */
function sentRecords({ scene, records }) {
  let end = 0;
  return Array.from(scene.world.cells.sentWords, (words) => {
    end += words;
    return records.slice(end - words, end);
  });
}

function* rowsOf(spans) {
  for (const [firstRow, count, cell, item] of spans) {
    for (let index = 0; index < count; index++) yield { row: firstRow + index, item, cell, at: cell * 256 + index };
  }
}

describe.each([
  ['rotation and scale', {}],
  ['a basis', { seed: 2, basis: true }],
  ['parts', { seed: 3, parts: 3 }],
  ['one mesh', { seed: 4, alike: 2 ** 20 + 3 }],
  ['one mesh that has levels of detail', { seed: 5, alike: 1 }],
])('objects with %s', (_, options) => {
  const tables = transformed(options);
  const { scene, group, spans, view, list } = tables;
  const hasBasis = options.basis || options.parts;
  const { objects, cells } = scene.world;

  test('get the records, spheres and boxes of the reference', () => {
    const records = sentRecords(tables);
    expect(records.map(({ length }) => length)).toEqual(spans.map(([, count]) => count * (hasBasis ? 16 : 14)));
    const wrong = [];
    for (const { row, item, cell, at } of rowsOf(spans)) {
      const wanted = objectOf(scene, group, row, item);
      const found = expandRecord(records[cell], cells.count[cell], at % 256);
      const [x, y, z, radius] = objects.sphere.subarray(at * 4);
      const box = cells.bounds.subarray(cell * 8);
      const reaches = [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
        [1, 1, 1],
        [1, -1, 1],
      ].map(wanted.reach);
      const isBoxed = (part, axis) => box[axis] - 1e-3 <= part - radius && part + radius <= box[3 + axis] + 1e-3;
      const checks = {
        isDrawn: (found !== undefined) === wanted.isDrawn,
        ...(found && {
          matrix: isNear(found.rows, wanted.rows),
          material: found.material === wanted.material && objects.material[at] === wanted.material % 2 ** 20,
          tint: found.tint === wanted.tint,
          data: isNear(found.data, group.columns.data.subarray(row * 2, row * 2 + 2)),
        }),
        mesh: objects.mesh[at] === wanted.mesh,
        ...(wanted.mesh !== 0 && {
          centre: isNear([x, y, z], wanted.centre),
          radius: Math.max(...reaches) <= radius + 1e-3 && radius <= 1.74 * Math.max(...reaches),
          mirrored: objects.mirrored[at] === wanted.mirrored,
          box: [x, y, z].every(isBoxed) && box[7] <= radius && radius <= box[6],
        }),
      };
      for (const [name, holds] of Object.entries(checks)) if (!holds) wrong.push(`${name} of row ${row}`);
    }
    expect(wrong.slice(0, 10)).toEqual([]);
    // The last cell mixes layers.
    expect(new Set(cells.isUniform.subarray(0, -1))).toEqual(new Set([options.alike ? 1 : 0]));
    expect(cells.isUniform.at(-1)).toBe(0);
    expect(cells.bounds.every(Number.isFinite)).toBe(true);
  });

  test.each([
    ['position', 3],
    ['rotation', 7],
    ['scale', 10],
  ])('send no more than their %s when they move, and end as if they were made anew', (last, words) => {
    const moved = transformed(options);
    const kept = sentRecords(moved);
    const spoiled = moved.group.columns.position.slice();
    // One row of a cell leaves the picture, and then comes back.
    spoiled[300 * 3] = Number.NaN;
    const other = createTables({ count: 1500, ...options, seed: 9, alike: undefined }).group.columns;
    const fresh = createTables({ seed: 1, count: 1500, ...options });
    for (const position of [spoiled, other.position, fresh.group.columns.position.map((part) => part + 1)]) {
      for (const { columns } of [moved.group, fresh.group]) {
        columns.position.set(position);
        if (position === spoiled) continue;
        if (last !== 'position') columns.rotation.set(other.rotation);
        if (last === 'scale') columns.scale.set(other.scale);
      }
      const moves = spans.map((span) => span.with(4, Change[last]));
      kernels.transformObjects(moved.scene, moved.group, packed(moves), moved.records);
      kernels.transformObjects(fresh.scene, fresh.group, packed(spans), fresh.records);
      for (const [cell, sent] of sentRecords(moved).entries()) {
        expect(sent.length).toBe(spans[cell][1] * (hasBasis ? 12 : words));
        kept[cell].set(sent);
      }
      const stateOf = ({ objects, cells: { sentWords, ...cells } }) => allBitsOf({ ...objects, ...cells });
      expect(stateOf(moved.scene.world)).toEqual(stateOf(fresh.scene.world));
      expect(kept.map(bitsOf)).toEqual(sentRecords(fresh).map(bitsOf));
    }
  });

  test('get the same bits from every instruction set', () => {
    const targets = kernels.listSimdTargets();
    onTestFinished(() => kernels.chooseSimdTarget(targets[0]));
    const results = targets.map((target) => {
      kernels.chooseSimdTarget(target);
      const own = transformed(options);
      const { world, source } = own.scene;
      kernels.cullObjects(source, own.view, own.list, 0);
      const { instances, draws, counts } = own.list;
      return allBitsOf({ ...world.objects, ...world.cells, records: own.records, instances, draws, counts });
    });
    for (const result of results) expect(result).toEqual(results[0]);
  });

  test.each([
    [0, 0],
    [1, 0],
    [0, 0.6],
  ])('are culled and batched as the reference does, in partition %i from radius %d', (partition, smallestRadius) => {
    view.smallestRadius = smallestRadius;
    kernels.cullObjects(scene.source, view, list, partition);
    const found = [];
    for (let draw = 0; draw < list.counts[partition * 2]; draw++) {
      const [pipelineKey, mesh, instances] = list.draws.subarray((partition * list.drawsEach + draw) * 3);
      for (let left = instances; left > 0; left--)
        found.push([pipelineKey, mesh, list.instances[partition * list.instancesEach + found.length]]);
    }
    expect(found).toEqual(drawsOf(scene.source, view, partition, 2));
    expect(list.counts[partition * 2 + 1]).toBe(found.length);
    expect(found.length).toBeGreaterThan(smallestRadius > 0 ? 0 : 30);
  });
});

test('a move of a cell that the GPU has no record of sends all of it', () => {
  const { scene, group, spans, records } = transformed();
  scene.world.cells.recordWords[1] = 0;
  const moves = spans.slice(0, 3).map((span) => span.with(4, Change.position));
  kernels.transformObjects(scene, group, packed(moves), records);
  expect([...scene.world.cells.sentWords.subarray(0, 3)]).toEqual([256 * 3, 256 * 14, 256 * 3]);
});

test('an x64 processor has a choice of instruction sets, and one that it lacks is refused', () => {
  expect(kernels.listSimdTargets().length).toBeGreaterThan(process.arch === 'x64' ? 1 : 0);
  expect(() => kernels.chooseSimdTarget('MMX')).toThrow(refusal);
});

test('lights are placed and culled as the reference does', () => {
  const { scene, group, lightSpans, view } = transformed();
  const wanted = [...rowsOf(lightSpans)]
    .filter(({ row }) => group.columns.layers[row] & view.layers)
    .map(({ row, item, at }) => ({ light: lightOf(scene, group, row, item), at }))
    .filter(({ light }) => light)
    // The second light's range follows the exposure.
    .map(({ light, at }) =>
      light
        .with(3, light[13] ? Math.max(light[3] * view.rangeScale, view.leastRange) : light[3])
        .with(13, at)
        .with(14, 0),
    )
    .filter((light) => touches(view.planes, light));
  const records = shared(Float32Array, scene.world.lights.record.length);
  expect(kernels.cullLights(scene.world, view, records)).toBe(wanted.length);
  expect(wanted.length).toBeGreaterThan(1000);
  expect(isNear(records, wanted.flat())).toBe(true);
});

test.each([
  ['rows past the group', ({ spans }) => spans.push([1400, 200, 0, 0, 0])],
  ['more rows than a cell', ({ spans }) => spans[0].splice(1, 1, 257)],
  ['a cell past the world', ({ spans }) => spans[0].splice(2, 1, 6)],
  ['a part that there is not', ({ spans }) => spans[0].splice(3, 1, 1)],
  ['a change that there is not', ({ spans }) => spans[0].splice(4, 1, 4)],
  ['a short column', ({ group }) => Object.assign(group.columns, { tint: shared(Float32Array, 9) })],
  ['a column that can be detached', ({ group }) => Object.assign(group.columns, { tint: new Float32Array(4500) })],
  ['a column of another type', ({ group }) => Object.assign(group.columns, { position: shared(Float32Array, 9000) })],
  ['too few records', (tables) => Object.assign(tables, { records: shared(Float32Array, 16) })],
])('the transform refuses %s', (_, spoil) => {
  const tables = createTables({ seed: 1, count: 1500 });
  spoil(tables);
  const { scene, group, spans, records } = tables;
  expect(() => kernels.transformObjects(scene, group, packed(spans), records)).toThrow(refusal);
});

test('culling refuses a list that is too small, and leaves the next call as it would have been', () => {
  const { scene, view, list } = transformed();
  expect(() => kernels.cullObjects(scene.source, view, { ...list, drawsEach: 1 }, 0)).toThrow(refusal);
  expect(() => kernels.cullObjects(scene.source, view, { ...list, instancesEach: 1 }, 0)).toThrow(refusal);
  kernels.cullObjects(scene.source, view, list, 0);
  expect(list.counts[1]).toBe(drawsOf(scene.source, view, 0, 2).length);
});

test.each([
  ['meshes that there are not', ({ world }) => world.objects.mesh.fill(99)],
  ['materials that there are not', ({ world }) => world.objects.material.fill(99)],
  ['a loop of coarser meshes', ({ meshes }) => meshes.coarser.fill(1) && meshes.lodLimit.fill(0)],
])('culling draws nothing for %s', (_, spoil) => {
  const { scene, view, list } = transformed();
  scene.world.cells.count.fill(1e9);
  spoil(scene.source);
  list.counts.fill(7);
  kernels.cullObjects(scene.source, view, list, 0);
  expect([...list.counts]).toEqual([0, 0, 7, 7]);
});
