// What is no metal reflects under a tenth of the light, unless it is seen at a grazing angle, and as little of the noise.
bool reflectsFaintly(float metallic, float eyeCosine) {
  return metallic < 0.05 && eyeCosine > 0.45;
}
