import { messageOf, Refusal } from '@footnote/research/failure';
import { QUESTION_COLUMN, TableBuilder } from '@footnote/research/input/tableOf';
import type { Cells, Table } from '@footnote/research/table';
import { takeTurns } from './takeTurns.ts';
import { textLines } from './textLines.ts';

const FIX = 'JSON Lines has one whole object on each line, such as {"question": "Who founded Acme?"}.';
/** In valid JSON: a string, with its colon if it is a key; a number; or a bracket. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/g;

/** Reads an object, or a question as a JSON string, from each line. */
export async function readJsonLines(content: string): Promise<Table> {
  const table = new TableBuilder();
  await takeTurns(textLines(content), ({ number, text }) => {
    const place = `Line ${number}`;
    const cells = parseLine(text, place);
    const keys = Object.keys(cells);
    // An object lists keys such as "2024" first, wherever they were typed.
    for (const name of /^\d+$/.test(keys[0] ?? '') ? keysAsTyped(text) : keys) table.addColumn({ name });
    table.addRow(place, cells);
  });
  return table.finish();
}

function parseLine(text: string, place: string): Cells {
  if (text.startsWith('[')) throw new Refusal('invalid', `${place} starts a JSON array. ${FIX}`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', `${place} is not valid JSON (${messageOf(error)}). ${FIX}`);
  }
  if (typeof value === 'string') return { [QUESTION_COLUMN]: value };
  if (!text.startsWith('{')) throw new Refusal('invalid', `${place} is not a JSON object. ${FIX}`);
  return /\d{16}/.test(text) ? JSON.parse(text.replace(TOKEN, quoteLongInteger)) : (value as Cells);
}

/** A long id would lose its last digits as a number. */
function quoteLongInteger(token: string): string {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

function keysAsTyped(json: string): string[] {
  const keys: string[] = [];
  let depth = 0;
  for (const [token, string, colon] of json.matchAll(TOKEN)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    else if (string && colon && depth === 1) keys.push(JSON.parse(string));
  }
  return keys;
}
