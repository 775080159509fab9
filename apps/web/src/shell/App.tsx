import { useEffect, useRef, useState } from 'preact/hooks';
import { links } from '../links.ts';
import { Header } from './Header.tsx';
import { currentRoute } from './routes.tsx';
import { ServiceContext, usePolledService } from './service.ts';

/** `/` goes to the page's question or search box. */
function focusMainInput(event: KeyboardEvent) {
  if (event.key !== '/' || (event.target as Element).matches('input, textarea, select')) return;
  const input = document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]');
  if (input) event.preventDefault();
  input?.focus();
}

export function App() {
  const [route, setRoute] = useState(currentRoute);
  const service = usePolledService();
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    function navigate() {
      // The reference's hashes are places in one page.
      if (location.pathname.startsWith(links.reference)) return;
      main.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
      setRoute(currentRoute());
    }
    addEventListener('hashchange', navigate);
    addEventListener('keydown', focusMainInput);
    return () => {
      removeEventListener('hashchange', navigate);
      removeEventListener('keydown', focusMainInput);
    };
  }, []);

  return (
    <ServiceContext value={service}>
      <Header section={route.section} onSkip={() => main.current?.focus()} />
      <main ref={main} tabIndex={-1}>
        {service.error && (
          <p class="outage" role="alert">
            {service.error} What you see may be out of date.
          </p>
        )}
        {route.page}
      </main>
    </ServiceContext>
  );
}
