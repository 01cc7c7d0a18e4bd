#!/usr/bin/env node
// The `frameplan` command. Each subcommand is a program of its own, which parses the arguments after its name. None is
// loaded until it is chosen, so `doctor` runs even where the addon does not.
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { runProgram } from './exit-code.js';

const subcommands = [
  { name: 'render', summary: 'render glTF files to pictures, or show one in a window', module: './render/main.js' },
  { name: 'city-night', summary: 'render a procedural city at night', module: '../../samples/city-night/main.js' },
  { name: 'beacon', summary: 'play a small game', module: '../../samples/beacon/main.js' },
  { name: 'ship', summary: 'make a folder that runs your program with no npm', module: './ship/main.js' },
  { name: 'doctor', summary: 'list the adapters, and say what is missing and how to get it', module: './doctor.js' },
];

const { version, description } = createRequire(import.meta.url)('../../../package.json');
const program = new Command('frameplan')
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .helpCommand(false)
  .addHelpText('after', '\n`frameplan COMMAND --help` lists the flags of a command.')
  .exitOverride();

for (const { name, summary, module } of subcommands) {
  const subcommand = program.command(name).description(summary);
  subcommand.helpOption(false).allowUnknownOption().allowExcessArguments();
  subcommand.action(async () => {
    process.argv.splice(process.argv.indexOf(name, 2), 1);
    await import(module);
  });
}

await runProgram(() => program.parseAsync());
