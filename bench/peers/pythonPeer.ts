import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Contender, Job } from './contender.ts';

const SOURCES = fileURLToPath(new URL('python', import.meta.url));
const VENVS = fileURLToPath(new URL('../../.cache/peers', import.meta.url));

/** Questions in flight: the most that local-deep-research's own server allows. gpt-researcher sets no limit. */
const CONCURRENCY = 10;

/** No tracing, and nothing fetched at run time: gpt-researcher would otherwise `pip install` what it misses. */
const OFFLINE = {
  LANGSMITH_TRACING: 'false',
  DO_NOT_TRACK: '1',
  SCARF_NO_ANALYTICS: 'true',
  HF_HUB_OFFLINE: '1',
  LITELLM_LOCAL_MODEL_COST_MAP: 'true',
  PIP_NO_INDEX: '1',
  PYTHON_DOTENV_DISABLED: '1',
};

/** tiktoken, which they count costs with, would download these. LiteLLM ships them. */
const VOCABULARIES = 'lib/python3.12/site-packages/litellm/litellm_core_utils/tokenizers';

interface Peer {
  /** Its name on PyPI. */
  peer: string;
  setting: string;
  /** Python 3.12, used only to make the venv. */
  python: string;
  env(testbedEnv: Job['testbedEnv']): Record<string, string>;
  /** For the peer's function in driver.py. */
  options: Record<string, unknown>;
  reply: Contender['reply'];
}

async function install(peer: string, python: string) {
  const [venv, pinsFile] = [join(VENVS, peer), join(SOURCES, `${peer}.txt`)];
  const installed = join(venv, 'installed.txt');
  const pins = await readFile(pinsFile, 'utf8');
  if (existsSync(installed) && (await readFile(installed, 'utf8')) === pins) return;

  console.error(`Installing ${peer} into ${venv} with ${python} (--python names another Python 3.12)`);
  const run = (...command: string[]) => promisify(execFile)('nice', command);
  await run(python, '-m', 'venv', '--clear', venv);
  await run(join(venv, 'bin/python'), '-m', 'pip', 'install', '--quiet', '--no-deps', '-r', pinsFile);
  await writeFile(installed, pins);
}

export function pythonPeer({ peer, setting, python, env, options, reply }: Peer): Contender {
  const name = `${peer}, ${setting}`;
  return {
    name,
    reply,
    install: () => install(peer, python),
    async prepare({ questions, testbedEnv, folder, out }) {
      const jobFile = join(folder, 'job.json');
      await writeFile(jobFile, JSON.stringify({ peer, questions, concurrency: CONCURRENCY, options, out }));
      return {
        file: join(VENVS, peer, 'bin/python'),
        args: [join(SOURCES, 'driver.py'), jobFile],
        env: { ...OFFLINE, TIKTOKEN_CACHE_DIR: join(VENVS, peer, VOCABULARIES), ...env(testbedEnv) },
      };
    },
    answersIn(output) {
      const { answers, refused }: { answers: string[]; refused: string[] } = JSON.parse(output);
      if (refused.length > 0)
        throw new Error(`${name} was refused ${refused.join(', ')}, so the run is not fair to it`);
      // Both catch their own errors, which would otherwise count as evidence missed.
      const failed = answers.find((answer) => answer === '' || answer.startsWith('Error:'));
      if (failed !== undefined) throw new Error(`${name} failed a question: ${failed || 'no answer'}`);
      return answers;
    },
  };
}
