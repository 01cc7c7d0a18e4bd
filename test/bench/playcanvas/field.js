// PlayCanvas draws the field by hardware instancing, with one mesh instance for each mesh.
import * as pc from 'playcanvas';
import { openDawn } from '../dawn/device.js';
import { measure } from '../dawn/measure.js';
import { createField, EMISSIVE, GROUND_COLOR, ILLUMINANCE } from '../work/field.js';

/** An instance is a matrix, and then four bytes of colour. */
const INSTANCE_WORDS = 17;
const INSTANCE_FORMAT = [
  ...[pc.SEMANTIC_ATTR11, pc.SEMANTIC_ATTR12, pc.SEMANTIC_ATTR14, pc.SEMANTIC_ATTR15].map((semantic) => ({
    semantic,
    components: 4,
    type: pc.TYPE_FLOAT32,
  })),
  { semantic: pc.SEMANTIC_ATTR10, components: 4, type: pc.TYPE_UINT8, normalize: true },
];
const INSTANCE_COLOR_CHUNKS = {
  litUserDeclarationVS: 'attribute instanceColor: vec4f;\nvarying vInstanceColor: vec3f;',
  litUserMainEndVS: 'output.vInstanceColor = input.instanceColor.rgb;',
  litUserDeclarationPS: 'varying vInstanceColor: vec3f;',
  diffusePS: 'fn getAlbedo() { dAlbedo = vInstanceColor; }',
};

/** Returns an application, and the texture that stands in for its canvas. */
function createApp({ adapter, device }, [width, height]) {
  const format = 'rgba8unorm';
  navigator.gpu.getPreferredCanvasFormat = () => format;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [width, height], format, usage });
  const context = { configure() {}, getCurrentTexture: () => texture };
  const canvas = {
    id: 'bench',
    width,
    height,
    getContext: () => context,
    getBoundingClientRect: () => ({ width, height }),
  };
  const graphicsDevice = new pc.WebgpuGraphicsDevice(canvas, { antialias: false, stencil: false });
  graphicsDevice.initFromGpuDevice(adapter, device);
  const app = new pc.AppBase(canvas);
  const componentSystems = [pc.RenderComponentSystem, pc.CameraComponentSystem, pc.LightComponentSystem];
  app.init(Object.assign(new pc.AppOptions(), { graphicsDevice, componentSystems }));
  // Clusters serve point and spot lights, and there are none.
  app.scene.clusteredLightingEnabled = false;
  return { app, texture };
}

function addEntity(app, component, options) {
  const entity = new pc.Entity();
  entity.addComponent(component, options);
  app.root.addChild(entity);
  return entity;
}

function matte(color, emissive = [0, 0, 0]) {
  const [diffuse, glow] = [color, emissive].map((linear) => new pc.Color(...linear).gamma());
  return Object.assign(new pc.StandardMaterial(), {
    diffuse,
    emissive: glow,
    useMetalness: true,
    metalness: 0,
    gloss: 0,
  });
}

const meshOf = (app, data) => pc.Mesh.fromGeometry(app.graphicsDevice, Object.assign(new pc.Geometry(), data));

/** Returns what writes the matrices, and what sends them. */
function addMovers(app, field) {
  const material = matte([1, 1, 1], EMISSIVE);
  material.setAttribute('instanceColor', pc.SEMANTIC_ATTR10);
  material.getShaderChunks(pc.SHADERLANGUAGE_WGSL).add(INSTANCE_COLOR_CHUNKS);
  material.update();
  const format = new pc.VertexFormat(app.graphicsDevice, INSTANCE_FORMAT);
  const colors = field.colors.map((color) => color.map((channel) => Math.round(255 * channel)));
  const batches = field.meshes.map((data, kind) => {
    const rows = field.rowsOf(kind);
    const buffer = new pc.VertexBuffer(app.graphicsDevice, format, rows.length, { usage: pc.BUFFER_DYNAMIC });
    const bytes = new Uint8Array(buffer.lock());
    for (const [at, row] of rows.entries()) bytes.set(colors[field.colorAt(row)], 4 * (at * INSTANCE_WORDS + 16));
    const meshInstance = new pc.MeshInstance(meshOf(app, data), material);
    meshInstance.setInstancing(buffer);
    return { rows, buffer, words: new Float32Array(bytes.buffer), meshInstance };
  });
  const meshInstances = batches.map(({ meshInstance }) => meshInstance);
  const { render } = addEntity(app, 'render', { meshInstances, castShadows: true });
  // The depth range of the shadow map is fitted to the casters' boxes.
  render.customAabb = new pc.BoundingBox(pc.Vec3.ZERO, new pc.Vec3(field.width, field.width, field.width));

  const { position, rotation } = field.columns;
  const [matrix, place, turn] = [new pc.Mat4(), new pc.Vec3(), new pc.Quat()];
  return {
    place() {
      for (const { rows, words } of batches) {
        for (let at = 0; at < rows.length; at++) {
          const row = rows[at];
          place.set(position[row * 3], position[row * 3 + 1], position[row * 3 + 2]);
          turn.set(rotation[row * 4], rotation[row * 4 + 1], rotation[row * 4 + 2], rotation[row * 4 + 3]);
          words.set(matrix.setTRS(place, turn, pc.Vec3.ONE).data, at * INSTANCE_WORDS);
        }
      }
    },
    upload() {
      for (const { buffer } of batches) buffer.unlock();
    },
  };
}

function addSun(app, { toSun, shadowSize, shadowDistance }) {
  const sun = addEntity(app, 'light', {
    type: 'directional',
    // Its diffuse term is not divided by pi.
    intensity: ILLUMINANCE / Math.PI,
    castShadows: true,
    shadowResolution: shadowSize,
    shadowDistance,
    shadowBias: 0.2,
    normalOffsetBias: 0.05,
  });
  sun.setRotation(new pc.Quat().setFromDirections(pc.Vec3.UP, new pc.Vec3(...toSun)));
}

export default async function run(job) {
  const dawn = await openDawn(job.adapter);
  const { app, texture } = createApp(dawn, job.size);
  const field = createField(job);
  const { fov, near, far, position, lookAt } = field.camera;
  const camera = addEntity(app, 'camera', { fov, nearClip: near, farClip: far, clearColor: pc.Color.BLACK });
  camera.setPosition(...position);
  camera.lookAt(...lookAt);
  addSun(app, field);
  const ground = matte(GROUND_COLOR);
  ground.update();
  addEntity(app, 'render', {
    meshInstances: [new pc.MeshInstance(meshOf(app, field.ground), ground)],
    castShadows: false,
  });
  const movers = addMovers(app, field);

  return measure(job, dawn.device, {
    update(number) {
      field.moveTo(number);
      movers.place();
    },
    render() {
      movers.upload();
      app.update(0);
      app.render();
    },
    target: () => texture,
  });
}
