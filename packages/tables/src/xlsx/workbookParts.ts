import type { Styles } from './styles.ts';
import { escapeXml, NAMESPACES, relationsXml, XML_HEAD } from './xml.ts';

/** `number` counts from 1. */
export function sheetPaths(number: number): { cells: string; links: string } {
  return { cells: `xl/worksheets/sheet${number}.xml`, links: `xl/worksheets/_rels/sheet${number}.xml.rels` };
}

export interface WrittenSheet {
  name: string;
  filterRange: string;
}

/** Every part of a workbook besides its sheets, by path. */
export function workbookParts(written: WrittenSheet[], styles: Styles): [path: string, content: Iterable<string>][] {
  const sheets = written.map((_, at) => sheetPaths(at + 1).cells);
  const relations = sheets.map((path) => ({ type: 'worksheet', target: path.slice('xl/'.length) }));
  return [
    ['xl/workbook.xml', [workbookXml(written)]],
    ['xl/styles.xml', [styles.xml()]],
    ['xl/_rels/workbook.xml.rels', relationsXml([...relations, { type: 'styles', target: 'styles.xml' }])],
    ['_rels/.rels', relationsXml([{ type: 'officeDocument', target: 'xl/workbook.xml' }])],
    ['[Content_Types].xml', [contentTypesXml(sheets)]],
  ];
}

function workbookXml(written: WrittenSheet[]): string {
  const sheets = written.map(
    ({ name }, at) => `<sheet name="${escapeXml(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  // Excel needs this name to sort by a sheet's filter.
  const filters = written.map(
    ({ name, filterRange }, at) =>
      `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">'${escapeXml(name)}'!${filterRange}</definedName>`,
  );
  return `${XML_HEAD}<workbook ${NAMESPACES}><bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets><definedNames>${filters.join('')}</definedNames></workbook>`;
}

function contentTypesXml(sheets: string[]): string {
  const override = (path: string, type: string) =>
    `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  return `${XML_HEAD}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
${override('xl/workbook.xml', 'sheet.main')}
${override('xl/styles.xml', 'styles')}
${sheets.map((path) => override(path, 'worksheet')).join('\n')}
</Types>`;
}
