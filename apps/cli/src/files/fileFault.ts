import { getSystemErrorMap } from 'node:util';
import { messageOf } from '@footnote/research/failure';

/** Such as `permission denied`, without the system call and path that Node adds. */
export function fileFault(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}
