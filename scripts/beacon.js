// npm run beacon -- FLAGS: sets everything up, then runs beacon.
import { runProgram } from './setup/run-program.js';

await runProgram('dist/samples/beacon/main.js');
