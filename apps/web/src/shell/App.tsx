import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { useAddress } from '../state/address.ts';
import { Header } from './Header.tsx';
import { routeOf } from './routes.tsx';
import { ServiceContext, usePolledService } from './service.ts';
import { useScrollMemory } from './useScrollMemory.ts';

/** `/` goes to the page's question or search box. */
function focusMainInput(event: KeyboardEvent) {
  if (event.key !== '/' || (event.target as Element).matches('input, textarea, select')) return;
  const input = document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]');
  if (input) event.preventDefault();
  input?.focus();
}

export function App() {
  const { path } = useAddress();
  const route = routeOf(path);
  const service = usePolledService();
  const main = useRef<HTMLElement>(null);
  useScrollMemory(path);
  // On leaving a page, so that the first one loads with the focus where a browser puts it.
  useLayoutEffect(() => () => main.current?.focus({ preventScroll: true }), [path]);
  useEffect(() => {
    addEventListener('keydown', focusMainInput);
    return () => removeEventListener('keydown', focusMainInput);
  }, []);

  return (
    <ServiceContext value={service}>
      <Header section={route.section} onSkip={() => main.current?.focus()} />
      <main ref={main} tabIndex={-1}>
        {service.error && (
          <p class="outage" role="alert">
            {service.error} {service.value && 'What you see may be out of date. '}This page keeps trying.
          </p>
        )}
        {route.page}
      </main>
    </ServiceContext>
  );
}
