struct Light {
  vec3 position;
  float range;
  // In candela.
  vec3 intensity;
  float coneScale;
  vec3 direction;
  float coneOffset;
  // In metres.
  float bulbRadius;
  // Only the workers read it.
  float index;
  // The strength of its shadow, or 0 if it has none, and the index of its first tile.
  float shadow;
  float firstTile;
};

readonly buffer Lights {
  uint lightCount;
  // The corner and the size of each tile in the shadow atlas, and 1 for a cube's face. Also in lamp-atlas.ts.
  vec4 shadowTiles[112];
  Light lights[];
};

// The cosine of the outer cone's half angle, or -1 for a point light.
float coneCosineOf(Light light) {
  return light.coneScale > 0.0 ? -light.coneOffset / light.coneScale : -1.0;
}

// The bounding sphere of the volume that the light reaches.
vec4 boundsOf(Light light) {
  float cosine = max(coneCosineOf(light), 0.0);
  vec2 offsetAndRadius = cosine > sqrt(0.5) ? vec2(0.5 / max(cosine, 0.5)) : vec2(cosine, sqrt(1.0 - cosine * cosine));
  return vec4(light.position + light.direction * (light.range * offsetAndRadius.x), light.range * offsetAndRadius.y);
}

// Lux for each candela, at a point that is `axial` metres along the light's direction.
float falloffOf(Light light, float distanceSquared, float axial) {
  float inverse = inversesqrt(max(distanceSquared, light.bulbRadius * light.bulbRadius));
  float reach = distanceSquared / (light.range * light.range);
  float window = clamp(1.0 - reach * reach, 0.0, 1.0);
  float cone = clamp(axial * inverse * light.coneScale + light.coneOffset, 0.0, 1.0);
  float root = window * cone * inverse;
  return root * root;
}

// In lux, on a surface that faces the light. `toLight` is not normalized.
vec3 illuminanceFrom(Light light, vec3 toLight) {
  return light.intensity * falloffOf(light, dot(toLight, toLight), dot(-toLight, light.direction));
}
