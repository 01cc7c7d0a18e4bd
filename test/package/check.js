// npm run test:package -- [tarball] [git] [windows]: installs the package as users do, and runs their first programs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureAdapter, hasSystemAdapter } from '../../scripts/setup/adapter.js';
import { ask, findProgram, packageScript, run, runScript, SetupError, say } from '../../scripts/setup/commands.js';
import { root } from '../../scripts/setup/folders.js';
import { thisPlatform } from '../../scripts/setup/prebuilds.js';
import { prepare } from '../../scripts/setup/prepare.js';
import { ensureWindowsNode } from '../windows/downloads.js';
import { prepareRig, prepareWineCommand } from '../windows/rig.js';

const scratch = mkdtempSync(join(tmpdir(), 'frameplan-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

function pack() {
  const { ok, output } = ask('npm', ['pack', '--silent', '--pack-destination', scratch], {
    cwd: root,
    stdio: ['ignore', 'pipe', 2],
  });
  if (!ok) throw new SetupError('npm pack failed');
  const tarball = join(scratch, output);
  run(process.execPath, [packageScript('publint'), 'run', '--strict', tarball]);
  return tarball;
}

/** The working tree, with its uncommitted changes, as a repository of one commit. */
function commitWorkingTree() {
  const repository = join(scratch, 'repository');
  const { output } = ask('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: root });
  for (const file of output.split('\0').filter((name) => name && existsSync(join(root, name)))) {
    cpSync(join(root, file), join(repository, file));
  }
  const git = (...args) => run('git', ['-c', 'user.name=test', '-c', 'user.email=', ...args], { cwd: repository });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message=test');
  return `git+${pathToFileURL(repository)}`;
}

/** A PATH with these programs and no others. */
function pathWith(...names) {
  const folder = mkdtempSync(join(scratch, 'bin-'));
  for (const name of names) symlinkSync(findProgram(name), join(folder, name));
  return folder;
}

const onThisMachine = (cwd, env) => ({
  node: (script) => run('node', [script], { cwd, env }),
  frameplan: (args) => run('npx', ['--no', 'frameplan', ...args], { cwd, env }),
});

/** With an empty cache, and then with no addon either. */
function checkDoctor(project, userEnvironment, needsSoftwareDriver) {
  const env = { ...userEnvironment, XDG_CACHE_HOME: join(scratch, 'empty cache') };
  const doctor = ask('npx', ['--no', 'frameplan', 'doctor'], { cwd: project, env });
  assert.equal(doctor.ok, !needsSoftwareDriver, doctor.output);
  assert.match(doctor.output, /^ok +addon .*prebuilds/m);
  assert.match(doctor.output, /^ok +window /m);

  rmSync(join(project, 'node_modules/frameplan/prebuilds'), { recursive: true });
  onThisMachine(project, env).frameplan(['doctor', '--fix']);
}

await runScript(async () => {
  prepare('start');
  const needsSoftwareDriver = !hasSystemAdapter();
  ensureAdapter();
  // It needs the npm packages, which a fresh clone has only now.
  const { compileExample, createProject, runPrograms, shipAndPlay, userEnvironment } = await import('./project.js');
  const tarball = pack();

  const checks = {
    async tarball() {
      const env = { ...userEnvironment, PATH: pathWith('node', 'npm', 'npx', 'sh') };
      const project = createProject(join(scratch, 'from a tarball'), ['--ignore-scripts', tarball], env);
      compileExample(project);
      await runPrograms(project, onThisMachine(project, env));
      const player = { cwd: '/', env: { ...userEnvironment, PATH: pathWith('dirname', 'readlink') } };
      await shipAndPlay(project, [], (folder) => run(join(folder, 'play'), [], player));
      checkDoctor(project, userEnvironment, needsSoftwareDriver);
    },
    async git() {
      const project = createProject(join(scratch, 'from git'), [commitWorkingTree()]);
      assert.ok(existsSync(join(project, 'node_modules/frameplan/prebuilds', thisPlatform)), 'the install builds');
      compileExample(project);
      await runPrograms(project, onThisMachine(project, userEnvironment));
    },
    async windows() {
      const commandFor = prepareWineCommand();
      const runInWine = prepareRig(commandFor);
      const options = ['--ignore-scripts', '--os=win32', '--cpu=x64'];
      const project = createProject(join(scratch, 'on Windows'), [...options, tarball]);
      const node = (script, args = []) =>
        assert.equal(runInWine(join(project, script), args, { cwd: project }), 0, `${script} runs in node.exe`);
      const frameplan = (args) => node('node_modules/frameplan/dist/engine/cli/main.js', args);
      compileExample(project);
      await runPrograms(project, { node, frameplan });
      await shipAndPlay(project, ['--node', ensureWindowsNode()], (folder) => {
        const { program, args, env } = commandFor('', [], undefined, { host: join(folder, 'play.cmd') });
        assert.equal(spawnSync(program, args, { env, stdio: 'inherit' }).status, 0, 'play.cmd runs');
      });
    },
  };

  const named = process.argv.slice(2);
  for (const name of named.length > 0 ? named : Object.keys(checks)) {
    if (!checks[name]) throw new SetupError(`there is no check called ${name}. The checks are ${Object.keys(checks)}`);
    say(`checking the package: ${name}`);
    await checks[name]();
  }
  say('the package works');
});
