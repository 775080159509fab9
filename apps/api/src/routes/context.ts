import type { Runtime } from '@footnote/runtime/createRuntime';
import type { Access } from '../http/access.ts';
import type { Holds } from '../http/holds.ts';
import type { Watching } from '../operations/watching.ts';

export interface RouteContext {
  runtime: Runtime;
  access: Access;
  holds: Holds;
  watching: Watching;
}
