// npm run meadow -- FLAGS: sets everything up, then runs meadow.
import { runProgram } from './setup/run-program.js';

await runProgram('dist/samples/meadow/main.js');
