// The chosen file's bytes. They are copied at once, so editing the file later does no harm, and kept in IndexedDB,
// so a reload does none either.

const STORE = 'files';
/** A closed tab cannot delete its file, so a later one does. */
const KEPT_MS = 24 * 60 * 60 * 1_000;

/** What a draft knows of its file. */
export interface ChosenFile {
  /** The time at which it was chosen, and its key. */
  chosenAt: number;
  name: string;
}

let held: { chosenAt: number; bytes: Promise<Blob | undefined> } | undefined;

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Storage may be full or forbidden. The file then still lasts until a reload. */
async function withStore<T>(act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    const opening = indexedDB.open('footnote');
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const database = await settled(opening);
    const store = database.transaction(STORE, 'readwrite').objectStore(STORE);
    store.delete(IDBKeyRange.upperBound(Date.now() - KEPT_MS));
    return await settled(act(store)).finally(() => database.close());
  } catch {
    return undefined;
  }
}

export function keepFile(file: File): ChosenFile {
  const chosenAt = Date.now();
  const copy = async (buffer: ArrayBuffer) => {
    const bytes = new Blob([buffer]);
    await withStore((store) => store.put(bytes, chosenAt));
    return bytes;
  };
  held = { chosenAt, bytes: file.arrayBuffer().then(copy, () => undefined) };
  return { chosenAt, name: file.name };
}

export async function bytesOf({ chosenAt, name }: ChosenFile): Promise<Blob> {
  if (held?.chosenAt !== chosenAt) held = { chosenAt, bytes: withStore<Blob>((store) => store.get(chosenAt)) };
  const bytes = await held.bytes;
  if (!bytes) throw new Error(`This browser could not keep a copy of ${name}. Choose the file again.`);
  return bytes;
}

export function forgetFile(file: ChosenFile | null): void {
  if (!file) return;
  if (held?.chosenAt === file.chosenAt) held = undefined;
  withStore((store) => store.delete(file.chosenAt));
}

export async function forgetAllFiles(): Promise<void> {
  held = undefined;
  await withStore((store) => store.clear());
}
