/** What the stages keep between steps. Plain JSON, and never shown by the API. */
export interface Work {
  nextQueries: string[];
}
