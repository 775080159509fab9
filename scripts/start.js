// `npm start -- ARGS` runs `footnote ARGS` in this very process, so signals and the exit status need no relaying.
import { setUp } from './setUp.js';

await setUp();
// npm runs scripts in the checkout's root, but the user's paths start from where they typed the command.
if (process.env.npm_lifecycle_event === 'start' && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

// Where npm's shell stays between npm and this process, a SIGTERM to npm ends only the shell.
const shell = process.ppid;
const orphanCheck = setInterval(() => {
  if (process.ppid === shell) return;
  clearInterval(orphanCheck);
  process.kill(process.pid, 'SIGTERM');
}, 100).unref();
// Under nohup, logging out ends npm and its shell too, but the work should go on.
if (!process.stdout.isTTY && !process.stderr.isTTY) process.once('SIGHUP', () => clearInterval(orphanCheck));

await import('../dist/cli.js');
