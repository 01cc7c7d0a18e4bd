// Binomial's Basis Universal, as WebAssembly. It transcodes ETC1S and UASTC, and it decodes and encodes the BC formats.
import { NodeBasisEncoder } from 'ktx2-encoder';

/** An object in the module's memory. */
interface Owned {
  delete(): void;
}

interface Enumerator {
  value: number;
}

interface TextureFile extends Owned {
  isValid(): boolean;
  startTranscoding(): number;
  transcodeImage(
    result: Uint8Array,
    mip: number,
    layer: number,
    face: number,
    format: number,
    alphaForOpaqueFormats: number,
    firstChannel: number,
    secondChannel: number,
  ): number;
}

interface Encoder extends Owned {
  setSliceSourceImage(slice: number, pixels: Uint8Array, width: number, height: number, type: number): boolean;
  setDDSFormat(name: string): boolean;
  setPerceptual(isSrgb: boolean): void;
  setStatusOutput(prints: boolean): void;
  encodeToDDS(result: Uint8Array): number;
}

/** The part of the module's interface that is used. Its package declares only another part. */
export interface Basis {
  KTX2File: new (bytes: Uint8Array) => TextureFile;
  DDSFile: new (bytes: Uint8Array) => TextureFile;
  BasisEncoder: new () => Encoder;
  transcoder_texture_format: Record<'cTFBC7_RGBA' | 'cTFRGBA32', Enumerator>;
  ldr_image_type: Record<'cRGBA32', Enumerator>;
}

/** One for each thread, since it takes a third of a second to start. */
let loaded: Promise<unknown> | undefined;

/** A damaged file can corrupt the module's state, so an error discards it. */
export async function withBasis<Result>(work: (basis: Basis) => Result): Promise<Result> {
  loaded ??= new NodeBasisEncoder().init();
  try {
    return work((await loaded) as Basis);
  } catch (error) {
    loaded = undefined;
    throw error;
  }
}

/** Fills each of `mips`, and frees the file. */
export function transcode(file: TextureFile, format: Enumerator, mips: readonly Uint8Array[]): void {
  try {
    if (!file.isValid() || !file.startTranscoding()) throw new Error('its header or its codebooks cannot be read');
    for (const [mip, result] of mips.entries())
      if (!file.transcodeImage(result, mip, 0, 0, format.value, 0, -1, -1))
        throw new Error(`mip ${mip} cannot be transcoded`);
  } finally {
    file.delete();
  }
}
