/** Addresses inside the app. They start with `/`, so they work from /docs too. */
export const links = {
  ask: '/#/',
  newBatch: '/#/batches/new',
  newList: '/#/lists/new',
  history: '/#/history',
  batchHistory: '/#/history/batches',
  status: '/#/status',
  reference: '/docs',
  askAgain: (id: string) => `/#/?from=${encodeURIComponent(id)}`,
  session: (id: string) => `/#/sessions/${encodeURIComponent(id)}`,
  batch: (id: string) => `/#/batches/${encodeURIComponent(id)}`,
};
