// What views, rays, decals and the physics tell apart.

/** The default layer. It stops the player and the camera. */
export const SOLID = 1;
export const [GROUND, TREES, GRASS, MOVING] = [2, 4, 8, 16];
/** Simple shapes that are solid in place of intricate ones. No view shows them. */
export const STAND_INS = 32;
/** Where the figure goes while it would block the view. Hiding it would put its torch out. */
export const UNSEEN = 64;

export const OBSTACLES = SOLID | GROUND | STAND_INS;
export const SHOWN = SOLID | GROUND | TREES | GRASS | MOVING;
