import { type Document, type GLTF, Logger, NodeIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureBasisu,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { FrameplanError } from '../../common/errors.js';
import { openContainer } from './container.js';
import { checkDeclaredSizes, checkHierarchy, checkRanges, checkSparseIndices } from './declared-sizes.js';
import { materialExtensions } from './material-extensions.js';
import type { Bytes, ModelFiles } from './model-files.js';
import { normalize } from './normalize.js';
import { badModel, quoted } from './refusals.js';
import { checkHeader, checkSchema } from './schema.js';
import { declareUsedExtensions } from './used-extensions.js';

const extensions = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRLightsPunctual,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsUnlit,
  KHRMaterialsVariants,
  KHRMeshQuantization,
  KHRNodeVisibility,
  KHRTextureBasisu,
  KHRTextureTransform,
  ...materialExtensions,
];
/** Those that glTF-Transform does not know, and that `normalize` rewrites for it. */
const rewritten = ['EXT_lights_image_based', 'KHR_animation_pointer', 'KHR_meshopt_compression'];
/** These hold credits and the like, so a picture loses nothing without them. */
const metadata = ['KHR_xmp', 'KHR_xmp_json_ld'];
const isSupported = (name: string) =>
  [...rewritten, ...metadata].includes(name) || extensions.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);

function checkSupport(
  { asset, extensionsUsed = [], extensionsRequired = [] }: GLTF.IGLTF,
  warnings: Set<string>,
): void {
  const unsupported = (detail: string) => new FrameplanError('UNSUPPORTED_MODEL', detail);
  const { version, minVersion = '2.0' } = asset;
  if (!/^2\.\d+$/.test(version)) throw unsupported(`it is glTF ${quoted(version)}, and only 2.0 is supported`);
  if (minVersion !== '2.0') throw unsupported(`its minVersion is ${quoted(minVersion)}, and only 2.0 is supported`);
  const missing = extensionsRequired.filter((name) => !isSupported(name));
  if (missing.length > 0) throw unsupported(`it requires ${missing.map(quoted).join(' and ')}, which is not supported`);
  for (const name of extensionsUsed) {
    if (!isSupported(name)) warnings.add(`the optional extension ${quoted(name)} is not supported, and is ignored`);
  }
}

/** Returns the buffers keyed by placeholder URIs, which it also writes into `json`. */
async function readBuffers(json: GLTF.IGLTF, binary: Bytes | undefined, files: ModelFiles) {
  const resources: Record<string, Buffer<ArrayBuffer>> = {};
  const lengths: (number | undefined)[] = [];
  for (const [index, buffer] of (json.buffers ?? []).entries()) {
    const name = `buffers[${index}]`;
    const { uri, byteLength, extensions } = buffer;
    // A meshopt fallback buffer is never read.
    const isFallback = (extensions?.EXT_meshopt_compression as { fallback?: boolean } | undefined)?.fallback;
    const bytes = isFallback ? undefined : uri ? await files.readUri(uri, name) : index === 0 ? binary : undefined;
    lengths.push(bytes?.length);
    buffer.uri = name;
    if (!bytes) continue;
    if (bytes.length < byteLength) {
      const file = uri && !uri.startsWith('data:') ? ` (${quoted(uri)})` : '';
      throw badModel(`${name}${file} is truncated: it needs ${byteLength} bytes, and has ${bytes.length}`);
    }
    // A Buffer, because its slices are views and not copies: many images may refer to the same large range.
    resources[name] = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }
  checkRanges(json, lengths);
  checkSparseIndices(json, (buffer) => resources[`buffers[${buffer}]`]);
  return resources;
}

async function decodersFor(used: readonly string[]): Promise<Record<string, unknown>> {
  const decoders: Record<string, unknown> = {};
  if (used.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    // A new decoder for each file, since its memory never shrinks and a damaged file can corrupt its state.
    decoders['draco3d.decoder'] = await (await import('draco3dgltf')).default.createDecoderModule();
  }
  if (used.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    decoders['meshopt.decoder'] = MeshoptDecoder;
  }
  return decoders;
}

/** Checks a file and reads it, with its buffers. Images in files of their own are left for when they are used. */
export async function readDocument(bytes: Bytes, files: ModelFiles, warnings: Set<string>): Promise<Document> {
  const container = openContainer(bytes, warnings);
  checkHeader(container.json);
  const json = container.json as GLTF.IGLTF;
  declareUsedExtensions(json);
  checkSupport(json, warnings);
  checkSchema(json);
  checkDeclaredSizes(json);
  checkHierarchy(json);
  normalize(json, warnings);
  const resources = await readBuffers(json, container.binary, files);

  // Give images placeholder URIs, so that glTF-Transform never resolves an untrusted one.
  const uris = (json.images ?? []).map((image, index) => {
    const { uri } = image;
    if (uri === undefined && image.bufferView === undefined)
      throw badModel(`images[${index}] has no uri or bufferView`);
    image.uri = `images[${index}]`;
    return uri ?? '';
  });
  const document = await new NodeIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(extensions)
    .registerDependencies(await decodersFor(json.extensionsUsed ?? []))
    .readJSON({ json, resources });
  for (const [index, image] of document.getRoot().listTextures().entries()) {
    image.setName(`images[${index}]`).setURI(uris[index]);
  }
  return document;
}
