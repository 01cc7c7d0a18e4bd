// A pass that clears its target.
export default function clear({ commands, resources }) {
  commands.beginRendering({ colors: [{ view: resources.target, clear: [0, 0, 0, 1] }] });
  commands.endRendering();
}
