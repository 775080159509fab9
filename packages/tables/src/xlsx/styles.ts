import { MAIN_NAMESPACE, XML_HEAD } from './xml.ts';

/** A cell's style number: its place in `cellXfs` below. */
export const Style = { body: 1, header: 2, link: 3, date: 4, dateTime: 5, literal: 6 } as const;

function font(extras: string): string {
  return `<font>${extras}<name val="Calibri"/></font>`;
}

function style({ format = 0, fontId = 0, fillId = 0, extras = '' }): string {
  const ids = `numFmtId="${format}" fontId="${fontId}" fillId="${fillId}" borderId="0" xfId="0"`;
  const applied = 'applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1"';
  return `<xf ${ids} ${applied}${extras}><alignment vertical="top" wrapText="1"/></xf>`;
}

export const stylesXml = `${XML_HEAD}<styleSheet xmlns="${MAIN_NAMESPACE}">
<numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/>
</numFmts>
<fonts count="3">
${font('<sz val="11"/>')}
${font('<b/><sz val="11"/>')}
${font('<u/><sz val="11"/><color rgb="FF0563C1"/>')}
</fonts>
<fills count="3">
<fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFE8EAED"/></patternFill></fill>
</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="7">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
${style({})}
${style({ fontId: 1, fillId: 2 })}
${style({ fontId: 2 })}
${style({ format: 164 })}
${style({ format: 165 })}
${style({ extras: ' quotePrefix="1"' })}
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;
