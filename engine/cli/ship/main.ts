// `frameplan ship`: makes a folder that runs a program with no Node, npm or compiler installed.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { runProgram } from '../exit-code.js';
import { tell } from '../terminal.js';
import { ship } from './ship.js';
import { findNodeLicense, targetOf } from './target.js';

const command = new Command('ship')
  .description('Copies a program, its dependencies and Node into a folder that players can run.')
  .argument('<program>', 'the JavaScript file that starts it')
  .argument('[paths...]', 'its other files and folders: modules, shaders and assets')
  .option('--out <folder>', 'the folder to make', 'shipped')
  .option('--node <executable>', 'the Node to ship, in place of this one. A node.exe makes a folder for Windows')
  .exitOverride();

await runProgram(async () => {
  const { out, node } = command.parse().opts();
  const target = targetOf(node);
  const launcher = await ship(process.cwd(), command.args, resolve(out), target);
  if (!findNodeLicense(target)) tell(`Node's licence is not beside ${target.node}. Add it to the folder.`);
  console.log(`Players run ${launcher}`);
});
