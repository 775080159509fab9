import { isDeepStrictEqual } from 'node:util';
import type { AddFieldsRequest, FieldSpec } from '@footnote/contract';
import { limits, Refusal } from '@footnote/contract';
import { foldName, parseFields, quoted } from '@footnote/contract/input';
import type { BatchRecord } from '@footnote/research/records';
import { changeBatch, finishAddingFields, pausing, reopening } from '../lifecycle/batchChanges.ts';
import { whenRowsAreFree } from '../lifecycle/rowsLock.ts';
import { modelForRedo, requireEnded, resumeBatch } from './batches.ts';
import type { Engine } from './engine.ts';
import { findBatch } from './lookUp.ts';
import { requireSource } from './options.ts';

function checkRoom({ options, columns }: BatchRecord, added: FieldSpec[]): void {
  const held = options.fieldSpecs ?? [];
  for (const { name } of added) {
    const isNamed = (other: { name: string }) => foldName(other.name) === foldName(name);
    const kind = held.some(isNamed) ? 'field' : columns.some(isNamed) ? 'column' : null;
    if (kind)
      throw new Refusal('conflict', `The batch already has a ${kind} named ${quoted(name)}. Choose another name.`);
  }
  if (held.length + added.length > limits.fields) {
    const sizes = `${held.length + added.length} fields, and the limit is ${limits.fields}`;
    throw new Refusal('too_large', `The batch would have ${sizes}. Add fewer.`);
  }
}

function isUnderWay({ phase, status, added, options }: BatchRecord, specs: FieldSpec[]): boolean {
  const last = added ? options.fieldSpecs?.slice(-added.count) : null;
  return phase === 'open' && status !== 'cancelled' && isDeepStrictEqual(last, JSON.parse(JSON.stringify(specs)));
}

export async function addFields(engine: Engine, id: string, request: AddFieldsRequest): Promise<void> {
  const { store } = engine;
  const specs = parseFields(request.fields);
  requireSource(engine, await findBatch(store, id));
  await whenRowsAreFree(store, id, async () => {
    const batch = await findBatch(store, id);
    if (request.resume && isUnderWay(batch, specs)) return resumeBatch(engine, id);
    requireEnded(batch, 'add fields');
    checkRoom(batch, specs);
    const model = await modelForRedo(engine, batch);
    const pausedReason = await engine.modelObjection({ id, model });
    await engine.adopt(id);
    // This write accepts the request. If the process dies after it, the dispatcher tells the other rows.
    await changeBatch(store, id, ({ options }) => ({
      ...reopening,
      ...(pausedReason && pausing(batch, pausedReason)),
      model,
      hasRedos: true,
      options: { ...options, fieldSpecs: [...(options.fieldSpecs ?? []), ...specs] },
      added: { count: specs.length, isPending: true },
    }));
    engine.wakeDispatcher();
    await finishAddingFields(store, await findBatch(store, id));
  });
  engine.wakeDispatcher();
}
