import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import type { LanguageModel, ModelReply } from '@footnote/research/ports';

export interface TimedReply extends ModelReply {
  seconds: number;
}

/**
 * Keeps each reply in a file with the time that it took. A run that is started again, even on changed code,
 * pays only for prompts that are new.
 */
export function openJournal(path: string, model: LanguageModel) {
  const lines = readFileSync(path, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
  const saved = new Map<string, TimedReply>(lines.map((line) => JSON.parse(line)));

  /** The model, adding every reply that it gives to `replies`. */
  return (replies: TimedReply[]): LanguageModel => ({
    ...model,
    async generate(request, signal) {
      const key = createHash('sha256')
        .update(JSON.stringify([model.name, model.contextTokens, request]))
        .digest('hex');
      let reply = saved.get(key);
      if (!reply) {
        const start = performance.now();
        reply = { ...(await model.generate(request, signal)), seconds: (performance.now() - start) / 1000 };
        appendFileSync(path, `${JSON.stringify([key, reply])}\n`);
      }
      replies.push(reply);
      return reply;
    },
  });
}
