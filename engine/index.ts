// The published types need those of Node, which a project may not list.
/// <reference types="node" preserve="true" />
import './common/refuse-bundling.js';

export type { AnimationOptions, ClipChoice, ClipOptions, PlayOptions, WeightedClip } from './animation/clip-options.js';
export type { FadeOption, Playback } from './animation/playback.js';
export type { InstanceOptions, Model, ModelInstance } from './assets/model.js';
export type { ChannelDescription, ModelDescription, NodeDescription, NodeName } from './assets/model-description.js';
export type { Instance, InstanceSource } from './assets/model-instance.js';
export type { ModelOptions, ModelSource, TextureFileOptions } from './assets/model-loader.js';
export type { Bounds } from './common/bounds.js';
export type { Diagnosis, SpikeCategory } from './common/diagnosis.js';
export type { ErrorCode } from './common/error-codes.js';
export { FrameplanError } from './common/errors.js';
export type { KnownName } from './common/known-name.js';
export type { Vec2, Vec2Like, Vec3, Vec3Like, Vec4, Vec4Like } from './common/values.js';
export { createEngine, type EngineOptions } from './create-engine.js';
export type {
  AnyFrameOptions,
  Engine,
  EngineInfo,
  EngineStats,
  FrameOptions,
  ReadbackOption,
  StillOptions,
  ViewsFrameOptions,
  ViewsStillOptions,
} from './engine.js';
export type {
  CustomDispatch,
  CustomPass,
  CustomTextureDesc,
  FrameGraph,
  PassSettings,
} from './frame/app/frame-graph.js';
export type { FrameLoopOptions } from './frame/app/frame-loop.js';
export type { Frame } from './frame/app/pending-frame.js';
export type { Picture } from './frame/app/readback.js';
export type { WatchOptions } from './frame/app/watch/source-watcher.js';
export type { Dispatch } from './frame/plan/compute-pass.js';
export {
  type DeclareUse,
  type FrameBufferRange,
  type FrameTexture,
  type LastingTexture,
  type ResourceUse,
  type UsableResource,
  use,
} from './frame/plan/declarations.js';
export type { FrameReport, WorkerReport } from './frame/plan/frame-report.js';
export type { PassContext } from './frame/plan/pass-context.js';
export type { AdapterChoice, BackendName } from './gpu/adapters.js';
export type { DeviceInfo, RasterState, TextureDesc, VertexStream } from './gpu/addon.js';
export type { Attachments, CommandEncoder, Constants } from './gpu/command-encoder.js';
export type { DeviceOptions } from './gpu/device.js';
export type { Pipeline } from './gpu/pipelines.js';
export type { Format, MemoryKind, QueueType, TextureUsage } from './gpu/protocol.js';
export type { Binding, BufferRange, GpuBuffer, Subresources, TextureShape, TextureView } from './gpu/resources.js';
export type { EffectSettings, Effects, Quality } from './renderer/effects.js';
export type {
  ComputePipelineOptions,
  GraphicsPipelineOptions,
  PipelineOptions,
} from './renderer/passes/custom/pipeline-options.js';
export type { LineStyle, Overlay, OverlayOptions, ShapeStyle, TextStyle } from './renderer/passes/overlay/overlay.js';
export type { Hit } from './renderer/passes/pick/picker.js';
export type { Viewpoint } from './renderer/passes/pick/project.js';
export type { ViewRay } from './renderer/passes/pick/screen-space.js';
export type { PrecompileOptions } from './renderer/precompile.js';
export type { RenderTarget, RenderTargetOptions } from './renderer/render-target.js';
export type { RenderedFrame, RendererOptions } from './renderer/renderer.js';
export type { FrameOutputs, OutputName, Outputs } from './renderer/sensors/outputs.js';
export type { EncodeOptions, PrecisionOptions, Still } from './renderer/still.js';
export type { PictureFormat } from './renderer/stills/picture-formats.js';
export type {
  CameraRenderOptions,
  SceneRenderOptions,
  Shading,
  ViewOptions,
  ViewSettings,
  ViewsRenderOptions,
} from './renderer/views/view-options.js';
export type { EnvironmentMap } from './resources/environment/environment-map.js';
export type { ExtensionFactors, ExtensionMapName } from './resources/materials/extension-schema.js';
export type {
  ExtensionFactorOptions,
  MapName,
  MapValues,
  MaterialOptions,
  MaterialValues,
  TextureMap,
} from './resources/materials/material-options.js';
export type { Material } from './resources/materials/materials.js';
export type { Surface } from './resources/materials/surface.js';
export type { UniformValue } from './resources/materials/surface-declarations.js';
export type { SurfaceValues, Textures, Uniforms } from './resources/materials/surface-values.js';
export type { Mesh, MeshData, PosedMesh } from './resources/meshes/mesh.js';
export type { MorphTarget, VertexAttributes, VertexData } from './resources/meshes/mesh-data.js';
export type { MeshGeometry } from './resources/meshes/mesh-geometry.js';
export type { PoseValues } from './resources/meshes/poses.js';
export { type ShapeData, shapes } from './resources/meshes/shapes.js';
export type { SpriteOptions } from './resources/meshes/sprite.js';
export type { Atlas, AtlasOptions, AtlasPage } from './resources/textures/atlas.js';
export { type ColorSpace, createImage, type Image, type ImageOptions } from './resources/textures/image.js';
export type { SampledImage } from './resources/textures/sampled-image.js';
export type { Texture, TextureFilter, TextureOptions, TextureWrap } from './resources/textures/texture.js';
export type { Camera, CameraOptions } from './scene/camera.js';
export type { CameraMatrices } from './scene/camera-matrices.js';
export type { Intrinsics } from './scene/camera-view.js';
export type { Decal } from './scene/effects/decal.js';
export type { DecalOptions, DecalValues } from './scene/effects/decal-options.js';
export type { Emitter } from './scene/effects/emitter.js';
export type { EmitterOptions } from './scene/effects/emitter-options.js';
export type { EmitterValues, OverLife } from './scene/effects/particle-style.js';
export type { SceneOptions } from './scene/environment.js';
export type {
  ColumnNames,
  Group,
  GroupOptions,
  GroupSnapshot,
  KnownColumns,
  ModelGroupOptions,
  SightOptions,
  SystemOptions,
} from './scene/group.js';
export type {
  AnimationColumn,
  BuiltInColumn,
  BuiltInValues,
  BulkValues,
  ColumnType,
  ColumnValue,
  ObjectValues,
} from './scene/group-columns.js';
export type { Part } from './scene/group-parts.js';
export type { SeenGroup } from './scene/jobs/sights.js';
export type { SystemBatch } from './scene/jobs/system-job.js';
export type { SpawnValues } from './scene/jobs/system-requests.js';
export type { Light, LightOptions, LightType, LightValues } from './scene/light.js';
export type { LightShape } from './scene/light-shapes.js';
export type { Identity } from './scene/queries/placements.js';
export type { RaycastOptions, RayHit } from './scene/queries/raycaster.js';
export type { ModelParts, Scene } from './scene/scene.js';
export type { ObjectOptions, Placement, SceneObject } from './scene/scene-object.js';
export type { BuiltInPass, SceneGraph, ScenePass, ScenePassOptions } from './scene/scene-pass.js';
export type { Column } from './scene/storage/columns.js';
export type { System, SystemSettings } from './scene/system.js';
