import * as contract from '@footnote/contract';
import { BatchRequest, Problem } from '@footnote/contract';
import { version } from '@footnote/runtime/version';
import { z } from 'zod';
import { COOKIE } from './access.ts';
import { MAX_KEY_CHARS } from './idempotency.ts';
import { type Route, statusOf } from './route.ts';

type Json = Record<string, unknown>;

/** What responses are made of, each under its name in the contract. */
const components: Record<string, z.ZodType> = Object.fromEntries(
  Object.entries(contract).flatMap(([name, schema]) =>
    schema instanceof z.ZodObject && !/(Request|Query|Choice|Options)$/.test(name) ? [[name, schema]] : [],
  ),
);

const PATH_PARAMETER = /:(\w+)/g;
const PATH_PARTS: Record<string, string> = {
  id: 'From the reply that created it, or from a list',
  row: 'Counts from 1',
  name: "The field's name",
};

const INTRODUCTION = `Web research in bulk, with every statement pointing at a quote.

**To try it,** open *POST /v1/sessions* and press Execute. Then give the \`id\` in its reply to *GET /v1/sessions/{id}*,
with \`wait\` set to 60. Requests from this page are real: they start, change and delete work.

**Keys.** If the server has \`FOOTNOTE_API_KEYS\`, a program sends one of them as \`Authorization: Bearer KEY\`. A browser
that has signed in needs none; enter one under Authorize to have it in the \`curl\` commands.`;

function jsonSchema(schema: z.ZodType, inline?: z.ZodType): Json {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema: part }) {
      const name = Object.keys(components).find((key) => components[key] === (zodSchema as unknown));
      if (!name || components[name] === inline) return;
      for (const key of Object.keys(part)) delete part[key];
      part.$ref = `#/components/schemas/${name}`;
    },
  });
  return json;
}

function parameters({ method, path, query, open }: Route): Json[] {
  const properties = (query ? jsonSchema(query).properties : {}) as Record<string, Json>;
  const idempotencyKey = {
    name: 'Idempotency-Key',
    in: 'header',
    description: 'Sending the same request with the same key again, within 24 hours, does not repeat its work',
    schema: { type: 'string', maxLength: MAX_KEY_CHARS },
  };
  return [
    ...[...path.matchAll(PATH_PARAMETER)].map(([, name = '']) => ({
      name,
      in: 'path',
      required: true,
      description: PATH_PARTS[name],
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, { description, ...schema }]) => ({
      name,
      in: 'query',
      description,
      schema,
    })),
    ...(method === 'post' && !open && /^\/v1\/(sessions|batches)(?!\/preview)/.test(path) ? [idempotencyKey] : []),
  ];
}

/** The options go as one field, since a tool that shows a form would fill each of twenty with a made-up value. */
function uploadForm(): Json {
  const file = jsonSchema(z.file().describe('A .txt, .csv, .tsv, .xlsx or .jsonl file'));
  const options = {
    type: 'string',
    description:
      'As JSON: the options of a JSON body, and `filename`, `sheet` and `encoding`. Each may also be a form field of its own',
    example: '{"template": "Who founded {company}?"}',
  };
  return { type: 'object', required: ['file'], properties: { file, options } };
}

function requestBody({ body, takesRows, example }: Route): Json | undefined {
  if (body)
    return {
      required: !body.safeParse({}).success,
      content: { 'application/json': { schema: jsonSchema(body), example: example ?? {} } },
    };
  if (!takesRows) return undefined;
  const rowsOrQueries = { ...jsonSchema(BatchRequest), oneOf: [{ required: ['queries'] }, { required: ['rows'] }] };
  return {
    required: true,
    content: {
      'application/json': {
        schema: rowsOrQueries,
        example: { queries: ['How deep is Lake Baikal?', 'When was Nokia founded?'] },
      },
      'multipart/form-data': { schema: uploadForm() },
    },
  };
}

function responses(definition: Route): Json {
  const { returns } = definition;
  const content = Array.isArray(returns)
    ? Object.fromEntries(returns.map((type) => [type, {}]))
    : returns && { 'application/json': { schema: jsonSchema(returns) } };
  const problem = { 'application/problem+json': { schema: jsonSchema(Problem) } };
  return {
    [statusOf(definition)]: { description: statusOf(definition) === 202 ? 'Stored, and under way' : 'Done', content },
    '4XX': { description: 'Refused. `detail` names the cause and the fix', content: problem },
    '5XX': { description: 'The store, or a service that was called, is not available', content: problem },
  };
}

export function openApiDocument(routesByTag: Record<string, Route[]>): Json {
  const paths: Record<string, Json> = {};
  for (const [tag, routes] of Object.entries(routesByTag)) {
    for (const definition of routes) {
      const { name: operationId, method, summary, description, open } = definition;
      const path = definition.path.replace(PATH_PARAMETER, '{$1}');
      const operation = {
        operationId,
        tags: [tag],
        summary,
        description,
        security: open && [],
        parameters: parameters(definition),
        requestBody: requestBody(definition),
        responses: responses(definition),
      };
      paths[path] = { ...paths[path], [method]: operation };
    }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Footnote',
      version,
      description: INTRODUCTION,
    },
    tags: Object.keys(routesByTag).map((name) => ({ name })),
    security: [{ key: [] }, { cookie: [] }],
    paths,
    components: {
      schemas: Object.fromEntries(
        Object.entries(components).map(([name, schema]) => [name, jsonSchema(schema, schema)]),
      ),
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer', description: "One of the server's `FOOTNOTE_API_KEYS`" },
        cookie: {
          type: 'apiKey',
          in: 'cookie',
          name: COOKIE,
          description: 'Set by signing in. It cannot be entered here',
        },
      },
    },
  };
}
