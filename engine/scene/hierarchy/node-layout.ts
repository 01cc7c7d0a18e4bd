// The tables of a hierarchy. A node is an object's row in them.

/** Row 0 is no object. As a parent it is the world. */
export const NO_NODE = 0;

/** A `local` row: the transform in the parent's frame, and the tree's revision when the node was last touched. */
export const POSITION = 0;
export const ROTATION = 3;
export const SCALE = 7;
export const REVISION = 10;
export const LOCAL_WORDS = 11;

/** A `links` row. The first child's previous sibling is the last child. */
export const PARENT = 0;
export const FIRST_CHILD = 1;
export const NEXT_SIBLING = 2;
export const PREVIOUS_SIBLING = 3;
export const LINK_WORDS = 4;

/** A `state` row. The flags say which of the other words count. */
export const FLAGS = 0;
export const LAYERS = 1;
export const MESH_ROW = 2;
export const LIGHT_ROW = 3;
export const STATE_WORDS = 4;

export const Flag = {
  visible: 1,
  ownLayers: 2,
  /** It has a row in the group of roots, in that of children, or in that of point and spot lights. */
  rootMesh: 4,
  childMesh: 8,
  light: 16,
  directional: 32,
  castsShadow: 64,
} as const;

/** What the app edits. */
export const nodeLayout = {
  local: [Float64Array, LOCAL_WORDS],
  links: [Uint32Array, LINK_WORDS],
  state: [Uint32Array, STATE_WORDS],
} as const;
