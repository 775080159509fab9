/** Addresses inside the app. They start with `/`, so they work from /docs too. */
export const links = {
  ask: '/#/',
  newBatch: '/#/batches/new',
  history: '/#/history',
  batchHistory: '/#/history/batches',
  status: '/#/status',
  reference: '/docs',
  session: (id: string) => `/#/sessions/${encodeURIComponent(id)}`,
  batch: (id: string) => `/#/batches/${encodeURIComponent(id)}`,
};

/** The sign-in page, which leads back to this one. */
export const signInLink = () => `/sign-in${location.hash}`;
