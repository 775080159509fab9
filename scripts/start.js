// `npm start -- ARGS` runs `footnote ARGS` in this very process, so signals and the exit status need no relaying.
import { setUp } from './setUp.js';

await setUp();
// npm runs scripts in the checkout's root, but the user's paths start from where they typed the command.
if (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import('../dist/cli.js');
