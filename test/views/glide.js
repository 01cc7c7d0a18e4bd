// A system: moves by `velocity` each second, so a frame that takes no time moves nothing.
export default function ({ begin, end, deltaTime, columns: { position, velocity } }) {
  for (let at = begin * 3; at < end * 3; at++) position[at] += velocity[at] * deltaTime;
}
