import { checkOwner } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import { pin } from '../../gpu/pin.js';
import { type PipelineTable, removePipelines } from '../../gpu/shaders/shared-pipelines.js';
import type { Columns } from '../../scene/storage/columns.js';
import type { EditList } from '../../scene/storage/edit-list.js';
import { NO_ID, Rows, rowOf } from '../../scene/storage/rows.js';
import { StagedTable } from '../../scene/storage/staged-table.js';
import { Feature, FORWARD } from '../draw-features.js';
import { AlphaImages } from '../textures/alpha/alpha-images.js';
import type { SampledImage } from '../textures/sampled-image.js';
import { TextureUses } from '../textures/texture-uses.js';
import type { TextureUpdates } from '../textures/updates/texture-updates.js';
import { alphaSlotsOf, prepareAlphaImages } from './material-alpha.js';
import { castsShadow, isDisplacing, isExtended, materialFeaturesOf, reachOf } from './material-features.js';
import { EXTENSION_ROWS, MATERIAL_WORDS, materialStruct, packExtension } from './material-layout.js';
import {
  copyValues,
  defaultValues,
  type MaterialOptions,
  type MaterialValues,
  mapNames,
  resolveOptions,
} from './material-options.js';
import { KEYS_PER_SURFACE, type Surface, type SurfaceCode, type SurfaceVersion } from './surface.js';
import { packSurface, type SurfaceSource, surfaceRowsFor } from './surface-layout.js';
import { allTexturesOf, allUniformsOf, type Uniforms } from './surface-values.js';

/** What a material asks of a pipeline. Materials with the same key are drawn together. */
export interface PipelineKey {
  /** Absent for the standard surface. */
  readonly surface: SurfaceCode | undefined;
  readonly features: number;
}

/** Holds the place of a key whose surface has been disposed of, until a new key takes it. */
const VACANT_KEY: PipelineKey = pin({ surface: undefined, features: -1 });

/** In a key column: views of that kind do not draw the material. */
export const NO_KEY = 0xffffffff;

/** In `shadowEdits`: its shadow changes too often to be cached. The first edits may only be its maps arriving. */
export const RESTLESS_SHADOW = 8;

const materialLayout = {
  id: [Uint32Array, 1],
  record: [Float32Array, MATERIAL_WORDS],
  /** Indices into `pipelineKeys`, for passes that draw everything, opaque only, blended only, depth only, and shadow tints. */
  anyKey: [Uint32Array, 1],
  opaqueKey: [Uint32Array, 1],
  blendedKey: [Uint32Array, 1],
  depthKey: [Uint32Array, 1],
  tintKey: [Uint32Array, 1],
  /** How many edits have changed its shadow, up to RESTLESS_SHADOW. */
  shadowEdits: [Uint32Array, 1],
  /** In metres, or 0 if it displaces nothing. */
  maxDisplacement: [Float32Array, 1],
  /** The version of the first frame after the last disposal of a material in this row, or change of that distance. */
  invalidatedAt: [Float64Array, 1],
} as const;
export type MaterialColumns = Columns<typeof materialLayout>;
const keyColumns = ['anyKey', 'opaqueKey', 'blendedKey', 'depthKey', 'tintKey'] as const;

const cutsShadow = (values: MaterialValues) => values.alphaMode !== 'opaque' && castsShadow(values);

/** The textures that its shadow may depend on. */
function shadowImagesOf(values: MaterialValues) {
  const own = cutsShadow(values) || isDisplacing(values) ? Object.values(values.textures) : [];
  return cutsShadow(values) ? [values.baseColorMap?.texture, ...own] : own;
}

function setMembership<Item>(set: Set<Item>, item: Item, isMember: boolean): void {
  if (isMember) set.add(item);
  else set.delete(item);
}

const imageNames = [...mapNames, 'texture'] as const;
const imageOf = (values: MaterialValues, name: (typeof imageNames)[number]) =>
  name === 'texture' ? values.texture : values[name]?.texture;
const imagesOf = (values: MaterialValues) =>
  [...imageNames.map((name) => imageOf(values, name)), ...Object.values(values.textures)].filter((image) => !!image);

/** How objects look, from `engine.createMaterial`. Any number of objects in any of the engine's scenes can have it. */
export class Material {
  private given = defaultValues;
  /** The values that frames draw: `given`, but an image that is still uploading is replaced by the previous one. */
  private shown = defaultValues;
  /** The images that list this material among their users. */
  private images: SampledImage[] = [];
  private isLive = true;
  /** @internal The ids of the rows that it took when it was first extended. No object can have them. */
  readonly extensionIds: number[] = [];
  /** @internal The same for its surface's uniforms and textures. */
  readonly surfaceIds: number[] = [];
  /** The uniforms before their latest change, and the version of the first frame that shows that change. */
  private earlier: { uniforms: Uniforms; changedAt: number } = { uniforms: {}, changedAt: 0 };

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: Materials,
    /** The number that stands for it in a group's `material` column. */
    readonly index: number,
  ) {}

  get isDisposed(): boolean {
    return !this.isLive;
  }

  /**
   * A copy of all its options, with the defaults filled in. `createMaterial` takes it.
   *
   * @example
   * const polished = engine.createMaterial({ ...material.values, roughness: 0.1 });
   */
  get values(): MaterialValues {
    return copyValues(this.given);
  }

  /** @internal */
  get wantsMaps(): boolean {
    return mapNames.some((name) => this.given[name]);
  }

  /** @internal */
  get reach(): number {
    return reachOf(this.given);
  }

  /** @internal */
  cutsShadowBy(image: SampledImage): boolean {
    return shadowImagesOf(this.shown).some((each) => each === image);
  }

  /**
   * Changes what is given, from the next frame on. `null` takes a map away. `uniforms` and `textures` change by name.
   *
   * @example
   * material.set({ baseColor: [1, 0, 0], normalMap: null });
   */
  set(options: MaterialOptions): void {
    this.owner.loop.checkNotDisposed();
    checkOwner('material', this, this.owner);
    this.assign(resolveOptions(options, this.owner, this.given));
  }

  /**
   * Objects that still have it draw nothing. Its textures live on. Frames that are already frozen still show it.
   *
   * @example
   * material.dispose();
   */
  dispose(): void {
    if (!this.isLive) return;
    this.isLive = false;
    this.given.surface?.users.delete(this);
    this.given = this.shown = defaultValues;
    this.holdImages();
    this.owner.remove(this);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  assign(values: Partial<MaterialValues>): void {
    const merged = { ...this.given, ...values };
    prepareAlphaImages(merged);
    while (this.extensionIds.length < EXTENSION_ROWS && isExtended(merged))
      this.extensionIds.push(this.owner.takeRow());
    if (merged.surface) this.makeRoomFor(merged.surface.version);
    // A new material or a new surface has no earlier uniforms to move from.
    const changedAt = this.owner.loop.frameNumber + 1;
    if (merged.surface !== this.shown.surface) this.earlier = { uniforms: merged.uniforms, changedAt: 0 };
    else if (changedAt !== this.earlier.changedAt) this.earlier = { uniforms: this.given.uniforms, changedAt };
    this.given.surface?.users.delete(this);
    merged.surface?.users.add(this);
    this.given = merged;
    this.holdImages();
    this.refresh();
  }

  /** @internal */
  makeRoomFor(version: SurfaceVersion): void {
    while (this.surfaceIds.length < surfaceRowsFor(version, version.code.displaces))
      this.surfaceIds.push(this.owner.takeRow());
  }

  /** @internal What its surface's rows hold, as of the last `show`. */
  get surfaceSource(): SurfaceSource {
    const { shown, earlier } = this;
    const { surface } = shown;
    return {
      textures: Object.values(shown.textures),
      uniforms: Object.values(allUniformsOf(surface, shown.uniforms)),
      previous: isDisplacing(shown) ? Object.values(allUniformsOf(surface, earlier.uniforms)) : [],
      changedAt: earlier.changedAt,
    };
  }

  /** @internal */
  refresh(): void {
    this.owner.changed.add(this);
  }

  /** @internal The values for the frame that is being frozen. */
  show(): MaterialValues {
    const shown = { ...this.given };
    for (const name of imageNames) {
      if (imageOf(shown, name)?.phase === 'arriving') Object.assign(shown, { [name]: this.shown[name] });
      if (imageOf(shown, name)?.phase === 'gone') shown[name] = null;
    }
    if (shown.surface?.isDisposed) shown.surface = null;
    const [given, before] = [shown, this.shown].map(({ textures }) => allTexturesOf(shown.surface, textures));
    shown.textures = Object.fromEntries(
      Object.entries(given).map(([name, wanted]) => {
        const texture = wanted?.phase === 'arriving' ? before[name] : wanted;
        return [name, texture?.phase === 'gone' ? null : texture];
      }),
    );
    this.shown = shown;
    this.holdImages();
    return shown;
  }

  private holdImages(): void {
    for (const image of this.images) image.users.delete(this);
    this.images = [...imagesOf(this.given), ...imagesOf(this.shown)];
    for (const image of this.images) {
      image.users.add(this);
      image.wasUsed = true;
    }
  }
}

export class Materials {
  readonly table = new StagedTable(materialLayout);
  readonly changed = new Set<Material>();
  readonly textures = new TextureUses();
  readonly alphaImages: AlphaImages;
  /** It is replaced when it changes. */
  pipelineKeys: readonly PipelineKey[] = [];
  /** The materials that need the forward pass. */
  readonly blended = new Set<Material>();
  /** Those of them that light passes through. */
  readonly transmissive = new Set<Material>();
  /** Those of them that tint shadows. */
  readonly tinting = new Set<Material>();
  /** The extended materials that are drawn into the G-buffer. */
  readonly extended = new Set<Material>();
  /** The materials whose surfaces move vertices, and those of them whose surfaces have textures. */
  readonly displacing = new Set<Material>();
  readonly displacingByTexture = new Set<Material>();
  /** The latest in the `invalidatedAt` column. */
  removedAt = 0;
  /** How many edits have changed a shadow that may be cached. */
  shadowChanges = 0;
  private readonly rows = new Rows('materials');

  /** Row 0 is the material of objects that were given none. */
  constructor(
    readonly loop: FrameLoop,
    readonly textureUpdates: TextureUpdates,
    private readonly pipelines: PipelineTable,
  ) {
    this.alphaImages = new AlphaImages(loop, this.textures, pipelines);
    this.add({});
  }

  /** One past the last row that is in use. */
  get count(): number {
    return this.rows.end;
  }

  add(options: MaterialOptions): Material {
    const values = resolveOptions(options, this);
    // It may run out of memory, so it comes before a row is taken.
    prepareAlphaImages({ ...defaultValues, ...values });
    const material = new Material(this, this.takeRow());
    this.table.write('id', rowOf(material.index), material.index);
    try {
      material.assign(values);
    } catch (error) {
      material.dispose();
      throw error;
    }
    return material;
  }

  /** Returns the id of a row that nothing draws yet. */
  takeRow(): number {
    const id = this.rows.take();
    this.table.reserve(this.count);
    this.table.write('id', rowOf(id), NO_ID);
    this.table.write('shadowEdits', rowOf(id), 0);
    this.table.write('maxDisplacement', rowOf(id), 0);
    for (const column of keyColumns) this.table.write(column, rowOf(id), NO_KEY);
    return id;
  }

  remove(material: Material): void {
    this.invalidate(rowOf(material.index));
    this.table.write('id', rowOf(material.index), NO_ID);
    // The row may be dropped from the GPU table, so clear its keys: objects must not draw it even if a transform fails.
    for (const column of keyColumns) this.table.write(column, rowOf(material.index), NO_KEY);
    for (const id of [...material.extensionIds, ...material.surfaceIds, material.index]) this.rows.give(id);
    for (const set of [this.changed, this.blended, this.transmissive, this.tinting, this.extended])
      set.delete(material);
    for (const set of [this.displacing, this.displacingByTexture]) set.delete(material);
  }

  removeSurface(code: SurfaceCode): void {
    const { id } = code;
    const { loop, pipelines } = this;
    this.pipelineKeys = this.pipelineKeys.map((key) => (key.surface?.id === id ? VACANT_KEY : key));
    loop.afterFramesInFlight(() => {
      for (const pipeline of removePipelines(pipelines, id * KEYS_PER_SURFACE, (id + 1) * KEYS_PER_SURFACE))
        loop.destroy(pipeline);
    });
  }

  /** As of the last `writeChanged`. Undefined for an id that no live material has. */
  featuresOf(id: number): number | undefined {
    const { id: ids, anyKey } = this.table.staging;
    return ids[rowOf(id)] === id ? this.pipelineKeys[anyKey[rowOf(id)]]?.features : undefined;
  }

  /** Brings the table's staging copy up to date. */
  writeChanged(): void {
    for (const material of this.changed) this.write(material, material.show());
    if (this.changed.size > 0) this.changed.clear();
  }

  /** Returns whether any changed. */
  seal(edits: EditList): boolean {
    this.writeChanged();
    return this.table.seal(edits);
  }

  /** Makes each scene transform the objects that have it again. */
  private invalidate(row: number): void {
    this.removedAt = this.loop.frameNumber + 1;
    this.table.write('invalidatedAt', row, this.removedAt);
  }

  private write(material: Material, values: MaterialValues): void {
    const features = materialFeaturesOf(values);
    const isBlended = (features & FORWARD) !== 0;
    setMembership(this.blended, material, isBlended);
    setMembership(this.transmissive, material, (features & Feature.transmissive) !== 0);
    const isTinting = isBlended && values.alphaMode !== 'additive';
    setMembership(this.tinting, material, isTinting);
    setMembership(this.extended, material, !isBlended && (features & Feature.extended) !== 0);
    setMembership(this.displacing, material, isDisplacing(values));
    setMembership(this.displacingByTexture, material, isDisplacing(values) && Object.keys(values.textures).length > 0);

    const hasMaps = mapNames.some((name) => values[name]);
    // The key depends on the requested maps, so that the pipeline does not change when they finish uploading.
    const isPlain = !material.wantsMaps && !hasMaps && !values.unlit && values.alphaMode === 'opaque' && !isBlended;
    const pipelineKey = this.keyIndexOf(values.surface, features | (isPlain ? 0 : Feature.detailed));
    const depthKey = this.depthKeyOf(values, values.doubleSided ? Feature.doubleSided : 0);
    const row = rowOf(material.index);
    this.noteShadow(row, values, depthKey);
    this.writeReach(row, Math.fround(reachOf(values)));
    this.writeRecords(material, values, features & Feature.extended ? material.extensionIds.map(rowOf) : []);
    this.table.write('anyKey', row, pipelineKey);
    this.table.write('opaqueKey', row, isBlended ? NO_KEY : pipelineKey);
    this.table.write('blendedKey', row, isBlended ? pipelineKey : NO_KEY);
    this.table.write('depthKey', row, depthKey);
    this.table.write('tintKey', row, isTinting ? pipelineKey : NO_KEY);
  }

  /** No object has been transformed with a new material, so that needs no invalidation. */
  private writeReach(row: number, reach: number): void {
    if (reach === this.table.read('maxDisplacement', row)) return;
    this.table.write('maxDisplacement', row, reach);
    if (this.table.read('anyKey', row) !== NO_KEY) this.invalidate(row);
  }

  private writeRecords(material: Material, values: MaterialValues, extensionRows: number[]): void {
    const textures = [...mapNames.map((name) => values[name]?.texture), ...Object.values(values.textures)];
    const updatedAt = Math.max(...textures.map((texture) => texture?.updatedAt ?? 0));
    const surfaceRows = material.surfaceIds.map(rowOf);
    const source = {
      values,
      updatedAt,
      alphaSlots: alphaSlotsOf(values, this.alphaImages),
      extensionRows,
      surfaceRows,
    };
    this.table.write('record', rowOf(material.index), materialStruct.pack(source));
    if (surfaceRows.length > 0)
      for (const [at, record] of packSurface(material.surfaceSource).entries())
        this.table.write('record', surfaceRows[at], record);
    if (extensionRows.length === 0) return;
    for (const [at, record] of packExtension(source).entries()) this.table.write('record', extensionRows[at], record);
  }

  private depthKeyOf(values: MaterialValues, sides: number): number {
    if (!castsShadow(values)) return NO_KEY;
    const features = sides | (isDisplacing(values) ? Feature.displaced : 0);
    if (cutsShadow(values)) return this.keyIndexOf(values.surface, features | Feature.masked | Feature.detailed);
    return this.keyIndexOf(isDisplacing(values) ? values.surface : null, features);
  }

  /** A cut-out's or a displaced shadow may follow any of its values, the time in its surface, or a render target. */
  private noteShadow(row: number, values: MaterialValues, depthKey: number): void {
    const { surface } = values;
    const isNew = this.table.read('anyKey', row) === NO_KEY;
    const isCutout = cutsShadow(values);
    const isEdited = !isNew && (isCutout || isDisplacing(values) || depthKey !== this.table.read('depthKey', row));
    const isAnimated =
      (isCutout && surface !== null) ||
      (isDisplacing(values) && surface?.version.code.readsTime) ||
      shadowImagesOf(values).some((image) => image?.isRenderTarget);
    const edits = this.table.read('shadowEdits', row);
    if (!(isEdited || isAnimated) || edits === RESTLESS_SHADOW) return;
    this.table.write('shadowEdits', row, isAnimated ? RESTLESS_SHADOW : edits + 1);
    if (isEdited) this.shadowChanges++;
  }

  private keyIndexOf(surface: Surface | null, features: number): number {
    const known = this.pipelineKeys.findIndex(
      (pipelineKey) => pipelineKey.surface?.id === surface?.version.code.id && pipelineKey.features === features,
    );
    if (known >= 0) return known;
    const pipelineKey = pin({ surface: surface?.version.code, features });
    const keys = [...this.pipelineKeys];
    const index = keys.includes(VACANT_KEY) ? keys.indexOf(VACANT_KEY) : keys.length;
    keys[index] = pipelineKey;
    this.pipelineKeys = keys;
    return index;
  }
}
