import { useEffect, useRef, useState } from 'preact/hooks';
import { ErrorNotice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';

/** The build copies Swagger UI here. It is many times the size of the app, so only this page loads it. */
const FOLDER = '/assets/swagger-ui';

declare const SwaggerUIBundle: (options: object) => void;

function load(tag: 'link' | 'script', attributes: object): Promise<unknown> {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), attributes, { onload, onerror }));
  });
}

async function showSwaggerUi(domNode: HTMLElement | null) {
  await Promise.all([
    load('link', { rel: 'stylesheet', href: `${FOLDER}/swagger-ui.css` }),
    load('script', { src: `${FOLDER}/swagger-ui-bundle.js` }),
  ]);
  SwaggerUIBundle({
    domNode,
    url: '/openapi.json',
    // Its default is a service on another site.
    validatorUrl: null,
    deepLinking: true,
    tryItOutEnabled: true,
    defaultModelsExpandDepth: 0,
  });
}

export function ReferencePage() {
  const host = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<string | null>(null);
  useEffect(() => {
    showSwaggerUi(host.current).catch(() => setError('The reference did not load. Check that the server is running.'));
  }, []);

  return (
    <Page title="API">
      <ErrorNotice error={error} retry={() => location.reload()} />
      <div ref={host} class="reference" />
    </Page>
  );
}
