import { Fragment } from 'preact';
import { number } from '../format.ts';
import { referredName, type Schema } from './openApi.ts';
import { Prose } from './Prose.tsx';

const choicesOf = (schema: Schema) => schema.anyOf ?? schema.oneOf;

/** A type in one line. A named schema is a link. */
export function TypeName({ schema }: { schema: Schema }) {
  const name = referredName(schema);
  if (name) return <a href={`#schema-${name}`}>{name}</a>;
  const choices = choicesOf(schema);
  if (choices) {
    return (
      <>
        {choices.map((choice, index) => (
          <Fragment key={index}>
            {index > 0 && ' | '}
            <TypeName schema={choice} />
          </Fragment>
        ))}
      </>
    );
  }
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return <>{values.map((value) => JSON.stringify(value)).join(' | ')}</>;
  if (schema.format === 'binary') return <>file</>;
  const { items, additionalProperties: rest, properties } = schema;
  const element = items ?? (!properties && typeof rest === 'object' && Object.keys(rest).length > 0 && rest);
  if (!element) return <>{[schema.type ?? 'any'].flat().join(' | ')}</>;
  return (
    <>
      {items ? 'list' : 'map'} of <TypeName schema={element} />
    </>
  );
}

function boundsOf({ minimum, maximum, maxLength, maxItems }: Schema): string | undefined {
  if (maxLength) return `up to ${number(maxLength)} characters`;
  if (maxItems) return `up to ${number(maxItems)}`;
  // Every integer is bounded by what JavaScript can hold, which tells a reader nothing.
  if (minimum === undefined || maximum === undefined || maximum === Number.MAX_SAFE_INTEGER) return undefined;
  return `${number(minimum)} to ${number(maximum)}`;
}

/** The objects that a schema spells out in place, through unions, lists and maps. */
function objectsIn(schema: Schema): Schema[] {
  if (schema.properties) return [schema];
  const inner = choicesOf(schema) ?? [schema.items ?? schema.additionalProperties];
  return inner.filter((candidate) => typeof candidate === 'object').flatMap(objectsIn);
}

export function Properties({ schema }: { schema: Schema }) {
  return (
    <>
      {objectsIn(schema).map(({ properties = {}, required = [] }, index) => (
        <ul key={index} class="properties">
          {Object.entries(properties)
            .sort(([one], [other]) => Number(required.includes(other)) - Number(required.includes(one)))
            .map(([name, property]) => (
              <Property key={name} name={name} schema={property} required={required.includes(name)} />
            ))}
        </ul>
      ))}
    </>
  );
}

interface PropertyProps {
  name: string;
  schema: Schema;
  required: boolean | undefined;
  place?: string;
}

export function Property({ name, schema, required, place }: PropertyProps) {
  const bounds = boundsOf(schema);
  return (
    <li>
      <p class="meta">
        <code class="name">{name}</code>
        <span>
          <TypeName schema={schema} />
        </span>
        {bounds && <span>{bounds}</span>}
        {place && <span>in the {place}</span>}
        {required && <span class="required">required</span>}
      </p>
      <Prose text={schema.description} />
      {objectsIn(schema).length > 0 && (
        <details>
          <summary>Its properties</summary>
          <Properties schema={schema} />
        </details>
      )}
    </li>
  );
}
