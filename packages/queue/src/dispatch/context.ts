import type { Store } from '@footnote/research/store';
import type { Delivery } from '../delivery/delivery.ts';
import type { Scope } from './scope.ts';

export interface DispatchContext {
  store: Store;
  delivery: Delivery;
  scope: Scope;
  /** Work on another source is left to the processes that have it. */
  source: string;
}
