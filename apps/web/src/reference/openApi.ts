/** The parts of OpenAPI 3.1 that the reference draws. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  additionalProperties?: Schema | boolean;
  anyOf?: Schema[];
  oneOf?: Schema[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
}

export interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  description?: string;
  schema?: Schema;
}

export type Content = Record<string, { schema?: Schema; example?: unknown }>;

export interface Operation {
  method: string;
  path: string;
  operationId?: string;
  summary?: string;
  description?: string;
  tags?: string[];
  security?: unknown[];
  parameters?: Parameter[];
  requestBody?: { content: Content };
  responses?: Record<string, { description?: string; content?: Content }>;
}

export interface OpenApi {
  info: { title: string; version: string; description?: string };
  tags?: { name: string; description?: string }[];
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>;
  components?: { schemas?: Record<string, Schema> };
}

export function groupedOperations({ paths, tags = [] }: OpenApi) {
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, rest]): Operation => ({ ...rest, path, method: method.toUpperCase() })),
  );
  const tagOf = (operation: Operation) => operation.tags?.[0] ?? 'Other';
  return [...new Set([...tags.map(({ name }) => name), ...operations.map(tagOf)])].map((name) => ({
    name,
    description: tags.find((tag) => tag.name === name)?.description,
    operations: operations.filter((operation) => tagOf(operation) === name),
  }));
}

export function anchorOf({ operationId, method, path }: Operation): string {
  return operationId ?? `${method}${path}`.replace(/\W+/g, '-');
}

export function referredName(schema: Schema | undefined): string | undefined {
  return schema?.$ref?.split('/').at(-1);
}

export function resolved(schema: Schema | undefined, document: OpenApi): Schema {
  return document.components?.schemas?.[referredName(schema) ?? ''] ?? schema ?? {};
}
