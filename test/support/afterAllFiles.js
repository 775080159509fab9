const PATIENCE_MS = 15_000;

/** A server or timer that was left running would keep Jest from ending. That fails the run, instead of hanging it. */
export default function watchForLeaks() {
  setTimeout(() => {
    const left = process.getActiveResourcesInfo().join(', ');
    console.error(`The tests left something running (${left}). Find it with: npm test -- --detectOpenHandles`);
    process.exit(1);
  }, PATIENCE_MS).unref();
}
