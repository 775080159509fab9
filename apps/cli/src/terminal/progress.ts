import { canRedraw, note, setStatus } from './output.ts';
import { oneLine } from './plain.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

export interface Progress {
  show(text: string): void;
  end(): void;
}

/** On a terminal, one line redrawn with a spinner. In a log, a line for each change, at most every `logEveryMs`. */
export function startProgress(logEveryMs = 0): Progress {
  return canRedraw ? spinner() : log(logEveryMs);
}

function spinner(): Progress {
  let current = '';
  let frame = 0;
  const timer = setInterval(() => {
    if (current) setStatus(`${FRAMES[frame++ % FRAMES.length]} ${current}`);
  }, FRAME_MS).unref();
  return {
    show(text) {
      current = text;
    },
    end() {
      clearInterval(timer);
      setStatus('');
    },
  };
}

function log(everyMs: number): Progress {
  let [latest, logged] = ['', ''];
  let quiet: NodeJS.Timeout | undefined;
  function write(): void {
    quiet = undefined;
    if (latest === logged) return;
    logged = latest;
    note(oneLine(latest));
    // A change that comes sooner is written when the time is up.
    if (everyMs > 0) quiet = setTimeout(write, everyMs).unref();
  }
  return {
    show(text) {
      latest = text;
      if (!quiet) write();
    },
    end: () => clearTimeout(quiet),
  };
}
