export const XML_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const MAIN_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
export const RELATION_NAMESPACE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
export const NAMESPACES = `xmlns="${MAIN_NAMESPACE}" xmlns:r="${RELATION_NAMESPACE}"`;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\r': '&#13;' };
/** What XML cannot hold, and an underscore that would read as the start of an escape. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it is for
const NEEDS_CELL_ESCAPE = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[\da-fA-F]{4})/g;

export function escapeXml(text: string): string {
  return text.replace(/[&<>"\r]/g, (character) => ENTITIES[character] ?? character);
}

export function escapeCellText(text: string): string {
  const escapeOf = (character: string) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`;
  return escapeXml(text.replace(NEEDS_CELL_ESCAPE, escapeOf));
}

/** A `.rels` part. Its relations get the ids `rId1`, `rId2` and so on. */
export function* relationsXml(relations: { type: string; target: string }[]): Generator<string> {
  yield `${XML_HEAD}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`;
  for (const [at, { type, target }] of relations.entries()) {
    const mode = type === 'hyperlink' ? ' TargetMode="External"' : '';
    yield `<Relationship Id="rId${at + 1}" Type="${RELATION_NAMESPACE}/${type}" Target="${escapeXml(target)}"${mode}/>`;
  }
  yield '</Relationships>';
}
