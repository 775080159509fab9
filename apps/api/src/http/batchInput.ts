import type { BatchPreview } from '@footnote/contract';
import { BatchRequest, Refusal, UploadRequest } from '@footnote/contract';
import {
  parseJson,
  placeholderFor,
  placeholdersOf,
  questionMaker,
  tableOfQueries,
  tableOfRows,
} from '@footnote/contract/input';
import type { BatchInput } from '@footnote/engine/operations';
import { optionsOf } from '@footnote/engine/operations';
import { isEmpty, jsonBody, uploadBody } from './body.ts';
import { HttpError } from './problem.ts';
import type { Exchange } from './route.ts';
import { typedValues, validate } from './validate.ts';

const PREVIEW_ROWS = 10;

async function fromJson({ request, response }: Exchange): Promise<BatchInput> {
  if (Object.keys(request.query).length > 0) throw new Refusal('invalid', 'With a JSON body, options go in the body.');
  const { queries, rows, ...options } = validate(BatchRequest, await jsonBody(request, response, 'large'));
  if (queries && !rows) return { ...options, table: tableOfQueries(queries) };
  if (rows && !queries) return { ...options, table: tableOfRows(rows) };
  throw new Refusal('invalid', 'Send either queries or rows, or upload a file.');
}

function optionsField(json: string): object {
  try {
    return Object(parseJson(json));
  } catch {
    throw new Refusal('invalid', 'The form field options is not valid JSON.');
  }
}

/** The columns that tell the header from a title: the template's, or else the one that holds the sites. */
function headerHint({ template, siteColumn }: UploadRequest): string | undefined {
  return siteColumn && placeholdersOf(template ?? '').length === 0 ? placeholderFor(siteColumn) : template;
}

async function fromUpload({ request, response }: Exchange): Promise<BatchInput> {
  const upload = await uploadBody(request, response);
  const { options: json = '{}', ...fields } = upload.fields;
  const given = { ...optionsField(json), ...typedValues(UploadRequest, { ...request.query, ...fields }) };
  const { filename = upload.filename, sheet, encoding, ...options } = validate(UploadRequest, given);
  if (!filename) {
    if (request.is('multipart')) throw new Refusal('invalid', 'The file has no name. Give it one, such as rows.csv.');
    throw new HttpError(
      415,
      'Send JSON with Content-Type: application/json, or name the file, as in ?filename=rows.csv.',
    );
  }
  const { readTable } = await import('@footnote/runtime/tables');
  return {
    name: filename.slice(0, 255),
    ...options,
    table: await readTable(upload.bytes, { filename, sheet, encoding, template: headerHint(options) }),
  };
}

export async function readBatchInput(exchange: Exchange): Promise<BatchInput> {
  const { request } = exchange;
  const input = await (isEmpty(request) || request.is('json') ? fromJson(exchange) : fromUpload(exchange));
  return { ...input, table: { ...input.table, rows: input.table.rows.slice(0, input.limit) } };
}

export function previewBatch(input: BatchInput): BatchPreview {
  const { columns, rows, encoding, sheet, sheets } = input.table;
  const preview = { columns, total: rows.length, encoding, sheet, sheets, rows: rows.slice(0, PREVIEW_ROWS) };
  try {
    optionsOf(input);
    const questionOf = questionMaker(columns, input);
    const questions = preview.rows.map(questionOf).map(({ query, flag }) => ({ query, flag: flag?.message ?? null }));
    const causes = rows.flatMap((row) => questionOf(row).flag?.code ?? []);
    const flaggedBy: Record<string, number> = {};
    for (const cause of causes) flaggedBy[cause] = (flaggedBy[cause] ?? 0) + 1;
    return { ...preview, questions, flagged: causes.length, flaggedBy, problem: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...preview, questions: [], flagged: 0, problem: error.message };
  }
}
