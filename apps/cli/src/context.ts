/** What every command gets from the process. */
export interface Context {
  /** The folder of the built program and its web app. */
  distDir: string;
  version: string;
  /** Aborts when the user stops the command. */
  stop: AbortSignal;
}
