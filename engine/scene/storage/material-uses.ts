import { grown } from './columns.js';
import { rowOf } from './rows.js';

/** The passes that a scene's materials call for. */
export type MaterialKinds = Readonly<Record<'blended' | 'transmissive' | 'tinting' | 'extended', boolean>>;

/** The materials that a scene's objects have ever had. It is noted as they are written, so no frame looks at objects. */
export class MaterialUses {
  /** A flag for each row of the materials' table. */
  private isUsed = new Uint32Array(16);
  private mayUseAny = false;
  private known: { table: unknown; kinds: MaterialKinds } | undefined;

  note(ids: ArrayLike<number>): void {
    for (let at = 0; at < ids.length; at++) {
      const row = rowOf(ids[at]);
      if (row >= this.isUsed.length) this.isUsed = grown(this.isUsed, row * 2);
      if (this.isUsed[row]) continue;
      this.isUsed[row] = 1;
      this.known = undefined;
    }
  }

  /** For a system that writes materials. What it writes is drawn before the app thread could hear of it. */
  noteAny(): void {
    this.mayUseAny = true;
    this.known = undefined;
  }

  /** `table` is a new object whenever a material has changed. Returns the same object until then, or until a new use. */
  kindsAmong(materials: Record<keyof MaterialKinds, Iterable<{ index: number }>>, table: unknown): MaterialKinds {
    if (this.known && this.known.table === table) return this.known.kinds;
    const has = (kind: keyof MaterialKinds) => {
      for (const { index } of materials[kind]) if (this.mayUseAny || this.isUsed[rowOf(index)]) return true;
      return false;
    };
    const kinds = {
      blended: has('blended'),
      transmissive: has('transmissive'),
      tinting: has('tinting'),
      extended: has('extended'),
    };
    this.known = { table, kinds };
    return kinds;
  }
}
