import {
  clipToCell,
  type OutputCell,
  type OutputColumn,
  partsOf,
  plainText,
  readsAsFormula,
  readsAsPhoneNumber,
} from '../write/outputCell.ts';
import { columnLetters } from './columnLetters.ts';
import { serialOfIso } from './serialDate.ts';
import type { Style, Styles } from './styles.ts';
import { escapeCellText, NAMESPACES, relationsXml, XML_HEAD } from './xml.ts';

// Excel calls a workbook corrupt that passes either limit.
const MAX_LINKS = 65_530;
const MAX_LINK_CHARS = 2_079;
/** In points: three lines. A fixed height keeps a long quote from filling the screen. */
const ROW_HEIGHT = 45;
const DATE_FORMAT = 'yyyy\\-mm\\-dd';
const DATE_TIME_FORMAT = `${DATE_FORMAT}\\ hh:mm:ss`;
/** From here on, the General format writes 1.2E+11. */
const LONG_NUMBER = 1e11;
/** A number format has at most 255 characters. */
const MAX_UNIT_CHARS = 40;

const FROZEN_HEADER = `<sheetViews><sheetView workbookViewId="0">\
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`;

/** Writes one sheet as its lines arrive. Only its links stay in memory, as the format lists them last. */
export class SheetWriter {
  private readonly letters: string[];
  private readonly links: { reference: string; url: string }[] = [];
  private lastRow = 1;

  constructor(
    private readonly columns: OutputColumn[],
    private readonly styles: Styles,
  ) {
    this.letters = columns.map((_, at) => columnLetters(at));
  }

  get hasLinks(): boolean {
    return this.links.length > 0;
  }

  /** The cells under the filter, as a defined name has them, once `xml` has ended. */
  get filterRange(): string {
    return `$A$1:$${this.letters.at(-1)}$${this.lastRow}`;
  }

  async *xml(lines: AsyncIterable<OutputCell[]>): AsyncGenerator<string> {
    yield `${XML_HEAD}<worksheet ${NAMESPACES}>${FROZEN_HEADER}${this.sizesXml()}<sheetData>${this.headerXml()}`;
    for await (const line of lines) yield this.rowXml(line, ++this.lastRow);
    const range = `A1:${this.letters.at(-1)}${this.lastRow}`;
    yield `</sheetData><autoFilter ref="${range}"/>`;
    if (this.hasLinks) {
      yield '<hyperlinks>';
      for (const [at, link] of this.links.entries()) yield `<hyperlink ref="${link.reference}" r:id="rId${at + 1}"/>`;
      yield '</hyperlinks>';
    }
    // A postcode is text on purpose: no green corner.
    yield `<ignoredErrors><ignoredError sqref="${range}" numberStoredAsText="1"/></ignoredErrors></worksheet>`;
  }

  /** The links' targets, once `xml` has ended. */
  linksXml(): Iterable<string> {
    return relationsXml(this.links.map(({ url }) => ({ type: 'hyperlink', target: url })));
  }

  private sizesXml(): string {
    const widths = this.columns.map(
      ({ width }, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
    );
    return `<sheetFormatPr defaultRowHeight="${ROW_HEIGHT}" customHeight="1"/><cols>${widths.join('')}</cols>`;
  }

  private headerXml(): string {
    const cells = this.columns.map(({ header }, at) =>
      this.textXml(`${this.letters[at]}1`, header, { font: 'bold', fill: 'header' }),
    );
    return `<row r="1" ht="18" customHeight="1">${cells.join('')}</row>`;
  }

  private rowXml(line: OutputCell[], row: number): string {
    const cells = line.map((cell, at) => this.cellXml(`${this.letters[at]}${row}`, cell));
    return `<row r="${row}" ht="${ROW_HEIGHT}" customHeight="1">${cells.join('')}</row>`;
  }

  private cellXml(reference: string, cell: OutputCell): string {
    const { content, tint: fill } = partsOf(cell);
    if (content === null || content === '') return fill ? `${this.startXml(reference, { fill })}/>` : '';
    if (typeof content === 'boolean')
      return `${this.startXml(reference, { fill })} t="b"><v>${Number(content)}</v></c>`;
    if (typeof content === 'number' || (typeof content === 'object' && 'amount' in content)) {
      const { amount, unit } = typeof content === 'number' ? { amount: content, unit: '' } : content;
      if (fitsNumberCell(amount)) return this.numberXml(reference, amount, { fill, format: formatOf(amount, unit) });
    } else if (typeof content === 'object' && 'date' in content) {
      const serial = serialOfIso(content.date);
      const format = content.date.includes('T') ? DATE_TIME_FORMAT : DATE_FORMAT;
      if (serial !== null) return this.numberXml(reference, serial, { fill, format });
    } else if (typeof content === 'object' && this.addLink(reference, content.link)) {
      return this.textXml(reference, content.text, { fill, font: 'link' });
    }
    return this.textXml(reference, plainText(content), { fill });
  }

  private numberXml(reference: string, number: number, style: Style): string {
    return `${this.startXml(reference, style)}><v>${number}</v></c>`;
  }

  private textXml(reference: string, text: string, { font, fill }: Style): string {
    // Text is never computed, and the literal style keeps it so when the user edits the cell.
    const isLiteral = readsAsFormula(text) || readsAsPhoneNumber(text);
    const content = `<is><t xml:space="preserve">${escapeCellText(clipToCell(text))}</t></is>`;
    return `${this.startXml(reference, { font, fill, isLiteral })} t="inlineStr">${content}</c>`;
  }

  private startXml(reference: string, style: Style): string {
    return `<c r="${reference}" s="${this.styles.numberOf(style)}"`;
  }

  private addLink(reference: string, address: string): boolean {
    const url = this.links.length < MAX_LINKS ? linkTarget(address) : null;
    if (url) this.links.push({ reference, url });
    return url !== null;
  }
}

/** Excel keeps 15 digits, which would change a long id. */
function fitsNumberCell(number: number): boolean {
  return Number.isFinite(number) && !(Number.isInteger(number) && Number(number.toPrecision(15)) !== number);
}

/** The unit is only shown: the cell is still a number to sort and add up. */
function formatOf(amount: number, unit: string): string | undefined {
  const digits = Number.isInteger(amount) && Math.abs(amount) >= LONG_NUMBER ? '0' : undefined;
  if (unit === '') return digits;
  const shown = unit.slice(0, MAX_UNIT_CHARS).replaceAll('"', '″').replace(/\p{C}/gu, '');
  return `${digits ?? 'General'}" ${shown}"`;
}

/** A web page, an e-mail address or a local file, as a strictly valid URI; or null. */
function linkTarget(address: string): string | null {
  if (!/^(https?:\/\/|mailto:|file:\/\/\/)/i.test(address) || !URL.canParse(address)) return null;
  const url = new URL(address).href.replace(/[ "<>\\^`{|}]|%(?![\da-f]{2})/gi, encodeURIComponent);
  return url.length <= MAX_LINK_CHARS ? url : null;
}
