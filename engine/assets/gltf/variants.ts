// The materials that a primitive can have: its own, and those of KHR_materials_variants.
import type { Document, Material, Primitive } from '@gltf-transform/core';
import { KHRMaterialsVariants, type MappingList, type Variant } from '@gltf-transform/extensions';
import type { PrimitiveData } from '../../animation/skeleton-data.js';
import type { MaterialData } from '../model-data.js';
import type { MaterialTable } from './materials.js';

/** What its materials ask of a primitive's vertices. */
export interface VertexNeeds {
  /** The glTF UV sets that become the mesh's `uvs` and `uvs1`. */
  uvSets: readonly number[];
  /** Which of those two its tangents follow, if it needs any. */
  tangentSet: number | undefined;
}

/** Tangents serve only if all the maps in tangent space read one set. Otherwise the shader derives a frame for each. */
function tangentSetOf(materials: readonly MaterialData[]): number | undefined {
  const maps = materials.flatMap(({ maps }) => [maps.normalMap, maps.clearcoatNormalMap, maps.anisotropyMap]);
  const sets = new Set(maps.flatMap((map) => (map ? (map.uvSet ?? 0) : [])));
  if (sets.size === 0 && materials.some(({ values }) => values.anisotropy !== undefined)) return 0;
  return sets.size === 1 ? [...sets][0] : undefined;
}

export class PrimitiveMaterials {
  readonly variants: Variant[];
  /** For each of the file's materials, its index in the table for each order of UV sets that meshes give it. */
  private readonly entries = new Map<Material, Map<string, number>>();
  private readonly defaultMaterial: Material;

  constructor(
    document: Document,
    private readonly table: MaterialTable,
    private readonly warnings: Set<string>,
  ) {
    this.variants = document.createExtension(KHRMaterialsVariants).listVariants();
    this.defaultMaterial = document.createMaterial();
  }

  /** Adds its materials to the table. */
  add(primitive: Primitive): VertexNeeds & Pick<PrimitiveData, 'material' | 'variantMaterials'> {
    const own = primitive.getMaterial() ?? this.defaultMaterial;
    const mappings = primitive.getExtension<MappingList>('KHR_materials_variants')?.listMappings() ?? [];
    const materials = [own, ...mappings.map((mapping) => mapping.getMaterial() ?? own)];
    const uvSets = [...new Set(materials.flatMap((material) => this.table.add(material).uvSets))];
    if (uvSets.splice(2).length > 0)
      this.warnings.add("a primitive's variants read more than two UV sets, and get two");

    const indices = materials.map((material) => this.entryFor(material, uvSets));
    const chosen = mappings.flatMap((mapping, at) =>
      mapping.listVariants().map((variant) => [this.variants.indexOf(variant), indices[at + 1]] as const),
    );
    return {
      material: indices[0],
      variantMaterials: chosen.length > 0 ? new Map(chosen) : undefined,
      uvSets,
      tangentSet: tangentSetOf(indices.map((index) => this.table.materials[index])),
    };
  }

  /** The table's entries for it. None if the scene does not use it. */
  indicesOf(material: Material): number[] {
    return [...(this.entries.get(material)?.values() ?? [])];
  }

  /** A material is copied for a mesh that holds its UV sets in other places. */
  private entryFor(material: Material, meshSets: readonly number[]): number {
    const { index, uvSets } = this.table.add(material);
    const places = uvSets.map((set) => (set === meshSets[1] ? 1 : 0));
    const known = this.entries.get(material) ?? new Map<string, number>();
    this.entries.set(material, known);
    let entry = known.get(String(places)) ?? (places.every((place, at) => place === at) ? index : undefined);
    if (entry === undefined) {
      const copy = structuredClone(this.table.materials[index]);
      for (const map of Object.values(copy.maps)) map.uvSet = places[map.uvSet ?? 0];
      entry = this.table.materials.push(copy) - 1;
    }
    known.set(String(places), entry);
    return entry;
  }
}
