import type { Tint } from '../write/outputCell.ts';
import { escapeXml, MAIN_NAMESPACE, XML_HEAD } from './xml.ts';

export interface Style {
  /** A number format's code. */
  format?: string;
  font?: keyof typeof FONTS;
  fill?: Tint | 'header';
  /** The text stays text when the user edits the cell. */
  isLiteral?: boolean;
}

const FONTS = {
  plain: '<sz val="11"/>',
  bold: '<b/><sz val="11"/>',
  link: '<u/><sz val="11"/><color rgb="FF0563C1"/>',
};
const FILLS: Record<NonNullable<Style['fill']>, string> = {
  header: 'FFE8EAED',
  lowConfidence: 'FFFFEB9C',
  corrected: 'FFDDEBF7',
};
/** The format reserves the fills and number formats below these. */
const FIRST_FILL = 2;
const FIRST_FORMAT = 164;

/** Numbers the styles of a workbook as its cells come to need them. */
export class Styles {
  private readonly numbers = new Map<string, number>();
  private readonly formats: string[] = [];
  private readonly styles = ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'];

  numberOf(style: Style): number {
    const key = `${style.font} ${style.fill} ${style.isLiteral} ${style.format}`;
    const number = this.numbers.get(key) ?? this.styles.push(this.styleXml(style)) - 1;
    this.numbers.set(key, number);
    return number;
  }

  /** The workbook's part, once every sheet has been written. */
  xml(): string {
    const formats = this.formats.map(
      (code, at) => `<numFmt numFmtId="${FIRST_FORMAT + at}" formatCode="${escapeXml(code)}"/>`,
    );
    const fonts = Object.values(FONTS).map((font) => `<font>${font}<name val="Calibri"/></font>`);
    const fills = [
      '<patternFill patternType="none"/>',
      '<patternFill patternType="gray125"/>',
      ...Object.values(FILLS).map((rgb) => `<patternFill patternType="solid"><fgColor rgb="${rgb}"/></patternFill>`),
    ].map((pattern) => `<fill>${pattern}</fill>`);
    return `${XML_HEAD}<styleSheet xmlns="${MAIN_NAMESPACE}">
${listXml('numFmts', formats)}${listXml('fonts', fonts)}${listXml('fills', fills)}
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
${listXml('cellXfs', this.styles)}
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;
  }

  private styleXml({ format, font = 'plain', fill, isLiteral }: Style): string {
    if (format && !this.formats.includes(format)) this.formats.push(format);
    const formatId = format ? FIRST_FORMAT + this.formats.indexOf(format) : 0;
    const fillId = fill ? FIRST_FILL + Object.keys(FILLS).indexOf(fill) : 0;
    const ids = `numFmtId="${formatId}" fontId="${Object.keys(FONTS).indexOf(font)}" fillId="${fillId}" borderId="0" xfId="0"`;
    const applied = 'applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1"';
    return `<xf ${ids} ${applied}${isLiteral ? ' quotePrefix="1"' : ''}><alignment vertical="top" wrapText="1"/></xf>`;
  }
}

function listXml(name: string, items: string[]): string {
  return items.length > 0 ? `<${name} count="${items.length}">${items.join('')}</${name}>` : '';
}
