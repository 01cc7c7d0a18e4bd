// Works the controls when nobody does: up the path, into the cottage, through the crates, and out to the fire.
import { turnBetween } from '../common/vectors.js';
import type { Controls } from './controls.js';
import type { Game } from './game.js';

const ROUTE: [x: number, z: number, pace: 'walk' | 'run'][] = [
  [7.6, 18.5, 'walk'],
  [6, 14, 'run'],
  [3.4, 10.8, 'run'],
  [1.3, 6.4, 'run'],
  [0.1, 4.2, 'run'],
  [0.1, 0.6, 'walk'],
  [0, 4, 'walk'],
  [-0.5, 5.6, 'run'],
  [-4.6, 7.4, 'run'],
  [-1, 9.6, 'run'],
  [3, 9.6, 'run'],
  [3.9, 12.5, 'run'],
  [0, 17.5, 'run'],
  [-5, 21.5, 'run'],
  [-3.2, 19.5, 'walk'],
  [-2.3, 16.2, 'walk'],
  [-3.7, 15.8, 'walk'],
];
const FIRST_STEP_AT = 0.75;
/** At the end the camera swings round to take in the fire and the cottage. */
const LAST_YAW = 3.05;

export function createAutopilot(game: Game): () => Controls {
  let next = 0;
  return () => {
    const { yaw } = game.follower;
    const lookTowards = (goal: number, rate: number) => [-rate * turnBetween(yaw, goal), 0] as const;
    if (game.time < FIRST_STEP_AT) return { move: [0, 0], look: [0, 0], isRunning: false };
    if (next === ROUTE.length) return { move: [0, 0], look: lookTowards(LAST_YAW, 1), isRunning: false };

    const [x, z, pace] = ROUTE[next];
    const [east, south] = [x - game.player.position[0], z - game.player.position[2]];
    if (Math.hypot(east, south) < (pace === 'run' ? 0.7 : 0.3)) next++;
    const bearing = Math.atan2(east, south);
    const move = [-Math.sin(bearing - yaw), -Math.cos(bearing - yaw)] as const;
    return { move, look: lookTowards(bearing, 1.2), isRunning: pace === 'run' };
  };
}
