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

/** What a request must have: always, or in one of the schema's alternatives. */
function isNeeded(name: string, schema: Schema): boolean {
  return [schema, ...(choicesOf(schema) ?? [])].some(({ required }) => required?.includes(name));
}

/** A request's needed properties come first and are marked. In what is `returned`, the optional ones are. */
export function Properties({ schema, returned }: { schema: Schema; returned?: boolean | undefined }) {
  return (
    <>
      {objectsIn(schema).map((object, index) => (
        <ul key={index} class="properties">
          {Object.entries(object.properties ?? {})
            .sort(([one], [other]) => Number(isNeeded(other, object)) - Number(isNeeded(one, object)))
            .map(([name, property]) => (
              <Property
                key={name}
                name={name}
                schema={property}
                required={object.required?.includes(name)}
                returned={returned}
              />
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
  returned?: boolean | undefined;
}

export function Property({ name, schema, required, place, returned }: PropertyProps) {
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
        {required && !returned && <span class="required">required</span>}
        {!required && returned && <span>optional</span>}
      </p>
      <Prose text={schema.description} />
      {objectsIn(schema).length > 0 && (
        <details>
          <summary>Its properties</summary>
          <Properties schema={schema} returned={returned} />
        </details>
      )}
    </li>
  );
}
