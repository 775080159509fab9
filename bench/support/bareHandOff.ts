import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { MongoClient } from 'mongodb';
import { timed } from './measure.ts';

const STAGES = ['first', 'second', 'third'];

/** The floor: sessions a second through three BullMQ queues, with one journaled MongoDB write a step and no other work. */
export async function bareHandOff(redisUrl: string, mongoUri: string, sessions: number): Promise<number> {
  const connection = new Redis(redisUrl, { maxRetriesPerRequest: null });
  const mongo = new MongoClient(mongoUri, { writeConcern: { w: 'majority', journal: true } });
  const documents = mongo.db('bare').collection<{ _id: number; step: number }>(crypto.randomUUID());
  const defaultJobOptions = { removeOnComplete: true };
  const queues = STAGES.map((name) => new Queue<{ id: number }>(name, { connection, defaultJobOptions }));
  const workers: Worker[] = [];

  const { ms } = await timed(
    () =>
      new Promise<void>((resolve) => {
        let ended = 0;
        for (const [step, name] of STAGES.entries()) {
          const handOn = async ({ data }: { data: { id: number } }) => {
            await documents.updateOne({ _id: data.id }, { $set: { step } }, { upsert: true });
            await queues[step + 1]?.add(name, data);
            if (step === STAGES.length - 1 && ++ended === sessions) resolve();
          };
          workers.push(new Worker(name, handOn, { connection, concurrency: 16 }));
        }
        void queues[0]?.addBulk(Array.from({ length: sessions }, (_, id) => ({ name: 'start', data: { id } })));
      }),
  );
  await Promise.all([...workers, ...queues, mongo].map((part) => part.close()));
  connection.disconnect();
  return (1000 * sessions) / ms;
}
