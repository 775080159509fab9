import { useService } from '../shell/service.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { curlExamples } from './curl.ts';
import { anchorOf, type OpenApi, type Operation, resolved } from './openApi.ts';
import { Prose } from './Prose.tsx';
import { Properties, Property, TypeName } from './schemas.tsx';

export function OperationSection({ operation, document }: { operation: Operation; document: OpenApi }) {
  const { method, path, summary, description, parameters = [], requestBody, responses = {} } = operation;
  const keyed = useService().value?.keysRequired ?? false;

  return (
    <article class="operation" id={anchorOf(operation)}>
      <div class="stack">
        <h3>{summary ?? path}</h3>
        <p class="endpoint">
          <b data-method={method}>{method}</b> <code>{path}</code>
        </p>
        <Prose text={description} />
        {parameters.length > 0 && (
          <ul class="properties" aria-label="Parameters">
            {parameters.map(({ name, in: place, required, description, schema }) => (
              <Property key={name} name={name} place={place} required={required} schema={{ description, ...schema }} />
            ))}
          </ul>
        )}
        {Object.entries(requestBody?.content ?? {}).map(([type, { schema }], index) => (
          <details key={type} open={index === 0}>
            <summary>
              Body as <code>{type}</code>
            </summary>
            <Properties schema={resolved(schema, document)} />
          </details>
        ))}
      </div>
      <div class="stack">
        {curlExamples(operation, document, { url: location.origin, keyed }).map((command) => (
          <div key={command} class="command">
            <pre>{command}</pre>
            <CopyButton label="Copy" text={() => command} />
          </div>
        ))}
        <ul class="responses" aria-label="Responses">
          {Object.entries(responses).map(([status, { description, content = {} }]) => (
            <li key={status}>
              <code>{status}</code>
              <div>
                <Prose text={description} />
                <p class="meta">
                  {Object.entries(content).map(([type, { schema }]) => (
                    <span key={type}>{schema && type.endsWith('json') ? <TypeName schema={schema} /> : type}</span>
                  ))}
                </p>
              </div>
            </li>
          ))}
        </ul>
      </div>
    </article>
  );
}
