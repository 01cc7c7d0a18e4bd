// three.js comes with no types, and this is all that is used of it.
declare module 'three/addons/loaders/EXRLoader.js' {
  export class EXRLoader {
    setDataType(type: number): this;
    /** `data` is RGBA, from the bottom row up. */
    parse(file: ArrayBuffer): { width: number; height: number; data: Float32Array };
  }
}
