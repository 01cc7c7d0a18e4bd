// What the published types must take and refuse. `npm run lint` compiles it with the manual's examples.
import type {
  BufferRange,
  BulkValues,
  FrameGraph,
  Group,
  GroupOptions,
  ObjectValues,
  PassContext,
  SceneGraph,
  SystemBatch,
  SystemOptions,
  TextureView,
} from 'frameplan';
import type { Input } from 'frameplan/window';

const url = new URL('file:///module.js');
const cars = scene.createGroup({ columns: { velocity: 'vec3' } });
const walls = scene.createGroup({ columns: { health: 'float' } });

export async function columnNames() {
  cars.spawn({ position: [0, 0, 0], velocity: [0, 0, 1] });
  scene.createGroup(fox, { animated: true }).spawnMany(2, { clip: ['Walk', 'Run'] });
  const sees = {
    walls: { group: walls, columns: ['health'] },
    cars: { columns: ['velocity'] },
    near: { grid: 1 },
  } as const;
  cars.addSystem(url, { reads: ['velocity', 'alive'], writes: ['position'], params: { edge: 1 }, sees }).params.edge++;
  const { velocity, alive } = await cars.read(['velocity']);
  console.log(velocity, alive);

  // @ts-expect-error
  cars.spawn({ velocty: [0, 0, 1] });
  // @ts-expect-error
  cars.setMany([0], { health: 1 });
  // @ts-expect-error
  scene.createGroup().set(0, { clip: 'Walk' });
  // @ts-expect-error
  cars.addSystem(url, { reads: ['alive', 'velocty'] });
  // @ts-expect-error
  cars.addSystem(url, { writes: ['alive'] });
  // @ts-expect-error
  cars.addSystem(url, { sees: { cars: { columns: ['health'] } } });
  // @ts-expect-error
  cars.addSystem(url, { sees: { walls: { group: walls, columns: ['velocity'] } } });
  // @ts-expect-error
  await cars.read(['health']);
  // @ts-expect-error
  (await cars.read(['velocity'])).position;
}

export function system({ columns }: SystemBatch<unknown, 'position'>) {
  // @ts-expect-error
  return [columns.position, columns.velocity];
}

export function keyNames(input: Input) {
  input.down('KeyW');
  input.presses(Math.random() < 0.5 ? 'F12' : 'MouseLeft');
  // @ts-expect-error
  input.down('W');
  // @ts-expect-error
  input.released(Math.random() < 0.5 ? 'Space' : 'Spacebar');
}

type Resources = { target: TextureView; points: BufferRange };

export function record({ commands, resources }: PassContext<unknown, Resources>) {
  commands.beginRendering({ colors: [{ view: resources.target }] });
  // @ts-expect-error
  commands.setVertexBuffer(0, resources.target);
  // @ts-expect-error
  commands.setVertexBuffer(0, resources.pionts);
}

export function passResources(graph: SceneGraph) {
  const pass = { name: 'points', module: url };
  const [target, points] = [use.color(graph.color), use.geometry(engine.createBuffer('points', new Float32Array(3)))];
  graph.addPass<{ count: number }, Resources>({
    ...pass,
    params: { count: 1 },
    uses: { ...graph.view, target, points },
  });
  // @ts-expect-error
  graph.addPass<{ count: number }, Resources>({ ...pass, params: { count: '1' }, uses: { target, points } });
  // @ts-expect-error
  graph.addPass<unknown, Resources>({ ...pass, uses: { target } });
  // @ts-expect-error
  graph.addPass<unknown, Resources>({ ...pass, uses: { target: points, points } });
  // @ts-expect-error
  graph.addPass({ ...pass, uses: { target: graph.color } });
}

/** Code that names no columns in its types, or computes its names, is checked when it runs. */
export async function looseCode(
  name: string,
  input: Input,
  graph: FrameGraph,
  options: GroupOptions,
  values: ObjectValues,
  bulk: BulkValues,
  settings: SystemOptions<number>,
) {
  const groups: Group[] = [cars, walls, scene.createGroup(options), scene.createGroup()];
  groups[0].spawn({ anything: 1 });
  let current = scene.createGroup();
  current = cars;
  for (const group of [current, cars, walls]) {
    group.spawn(values);
    group.spawnMany(1, bulk);
    group.set(0, { [name]: 1 });
    group.addSystem(url, settings);
    group.addSystem<number>(url, { params: 1, reads: [name], spawnsInto: walls, sees: { all: { columns: [name] } } });
    group.addSystem(url, { writes: ['position', name], sees: { all: { group: groups[0], columns: ['anything'] } } });
    console.log((await group.read([name]))[name]);
  }
  input.down(name);
  for (const digit of [1, 2]) input.pressed(`Digit${digit + 1}`);
  ['KeyW', 'KeyS'].some((key) => input.down(key));
  graph.addPass({ name, module: url, uses: Object.fromEntries([[name, use.read(graph.addConstants(jointMatrices))]]) });
}

scene.addEmitter({ velocity: new Float32Array(3), color: [new Float32Array(3), [1, 0, 0]] });
