import { z } from 'zod';

/** A JSON object, passed on as it is. `z.record` would copy it, and drop a key named `__proto__`. */
export const AnyObject = z
  .custom<Record<string, unknown>>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
    'must be an object',
  )
  .meta({ type: 'object' });

/** One row's values by column name. Text files give strings only; workbooks and JSON keep their types. */
export const Cells = AnyObject;
export type Cells = z.infer<typeof Cells>;

export const Column = z.object({
  /** Unique in its table, and the key in `Cells`. */
  name: z.string(),
  /** The header as typed, where it differs from `name` because it was blank or repeated. */
  header: z.string().optional(),
  /** The workbook column whose links this one holds. */
  linkOf: z.string().optional(),
});
export type Column = z.infer<typeof Column>;

export const Row = z.object({
  index: z.int().nonnegative(),
  cells: Cells,
  /** The columns whose cell was a workbook date. Such a cell holds ISO 8601 text. */
  dates: z.array(z.string()).optional(),
});
export type Row = z.infer<typeof Row>;

export interface Table {
  columns: Column[];
  rows: Row[];
  /** What a text file was read as, unless that is UTF-8. */
  encoding?: string;
  /** The workbook's sheet that was read. */
  sheet?: string;
  /** The workbook's sheets, without the hidden ones. */
  sheets?: string[];
}
