// Generated from resources/materials/material-layout.ts, by `npx vitest run test/scene/material-layout.test.js -u`.

struct Map {
  // With `toV`, the rows of the UV transform, applied to (u, v, 1).
  vec3 toU;
  // Its index in bindlessTextures, or negative.
  float slot;
  vec3 toV;
  // Twice its index in samplers, plus its UV set.
  float samplerAndSet;
};

struct Material {
  vec3 baseColor;
  float roughness;
  vec3 emissive;
  float metallic;
  // Its atlas page's index in bindlessTextures, or negative.
  float page;
  float opacity;
  float alphaCutoff;
  float unlit;
  float normalScale;
  float occlusionStrength;
  // The version at which one of its maps was last updated, or negative.
  float updatedAt;
  float additive;
  Map maps[5];
  // With `sharesSlot`, where its base colour's images from alpha-images.ts are in bindlessTextures, or negative.
  float premultipliedSlot;
  float sharesSlot;
  // Whether a glossiness map has the place of the metallic-roughness one.
  float hasGlossiness;
  // The row of its Extension, or negative.
  float extensionRow;
  // The rows of surface-layout.ts.
  vec3 surfaceRows;
  float maxDisplacement;
};

struct Extension {
  float ior;
  float specularIntensity;
  vec3 specularColor;
  float clearcoat;
  float clearcoatRoughness;
  float clearcoatNormalScale;
  vec3 sheenColor;
  float sheenRoughness;
  float transmission;
  float thickness;
  vec3 attenuationColor;
  float attenuationDistance;
  float dispersion;
  float anisotropy;
  float anisotropyRotation;
  float iridescence;
  float iridescenceIor;
  vec2 iridescenceThicknessRange;
  float diffuseTransmission;
  vec3 diffuseTransmissionColor;
  // The rows whose `maps` are its own.
  vec3 mapRows;
};

Extension extensionIn(Material row) {
  return Extension(
    float(row.baseColor.x),
    float(row.baseColor.y),
    vec3(row.emissive.x, row.emissive.y, row.emissive.z),
    float(row.metallic),
    float(row.page),
    float(row.opacity),
    vec3(row.normalScale, row.occlusionStrength, row.updatedAt),
    float(row.additive),
    float(row.maps[0].toU.x),
    float(row.maps[0].toU.y),
    vec3(row.maps[0].toV.x, row.maps[0].toV.y, row.maps[0].toV.z),
    float(row.maps[0].samplerAndSet),
    float(row.maps[1].toU.x),
    float(row.maps[1].toU.y),
    float(row.maps[1].toU.z),
    float(row.maps[1].slot),
    float(row.maps[1].toV.x),
    vec2(row.maps[1].toV.z, row.maps[1].samplerAndSet),
    float(row.maps[2].toU.x),
    vec3(row.maps[2].toV.x, row.maps[2].toV.y, row.maps[2].toV.z),
    vec3(row.maps[3].toU.x, row.maps[3].toU.y, row.maps[3].toU.z));
}

const int kBaseColorMap = 0;
const int kMetallicRoughnessMap = 1;
const int kNormalMap = 2;
const int kOcclusionMap = 3;
const int kEmissiveMap = 4;

const int kSpecularIntensityMap = 0;
const int kSpecularColorMap = 1;
const int kClearcoatMap = 2;
const int kClearcoatRoughnessMap = 3;
const int kClearcoatNormalMap = 4;
const int kSheenColorMap = 5;
const int kSheenRoughnessMap = 6;
const int kTransmissionMap = 7;
const int kThicknessMap = 8;
const int kAnisotropyMap = 9;
const int kIridescenceMap = 10;
const int kIridescenceThicknessMap = 11;
const int kDiffuseTransmissionMap = 12;
const int kDiffuseTransmissionColorMap = 13;

const int kExtensionMaps = 14, kMapsPerRow = 5;
