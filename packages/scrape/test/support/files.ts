// Writers of small, made-up PDF and Word files.
import { crc32, deflateRawSync, deflateSync } from 'node:zlib';

export type PdfLine = string | { text: string; x?: number; y?: number; size?: number };

/** A page is its lines, 14 points apart unless placed, or else its raw content stream. */
export function makePdf(pages: (PdfLine[] | Buffer)[], { encrypted = false } = {}): Buffer {
  const objects: (string | Buffer)[] = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
  ];
  for (const page of pages) {
    const stream = deflateSync(Buffer.isBuffer(page) ? page : draw(page));
    const resources = '/MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >>';
    objects.push(`<< /Type /Page /Parent 2 0 R ${resources} /Contents ${objects.length + 2} 0 R >>`);
    objects.push(
      `<< /Filter /FlateDecode /Length ${stream.length} >>\nstream\n${stream.toString('latin1')}\nendstream`,
    );
  }
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, index) => {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const hash = `<${'ab'.repeat(32)}>`;
  const lock = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hash} /U ${hash} >> /ID [<01> <01>]`;
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${encrypted ? lock : ''} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF`, 'latin1');
}

function draw(lines: PdfLine[]): Buffer {
  let y = 764;
  const commands = lines.map((line) => {
    const placed: Exclude<PdfLine, string> = typeof line === 'string' ? { text: line } : line;
    y = placed.y ?? y - 14;
    return `BT /F1 ${placed.size ?? 11} Tf ${placed.x ?? 50} ${y} Td (${placed.text.replace(/[()\\]/g, '\\$&')}) Tj ET`;
  });
  return Buffer.from(commands.join('\n'), 'latin1');
}

export function makeDocx(body: string): Buffer {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  const name = Buffer.from('word/document.xml');
  const xml = Buffer.from(`<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`);
  const packed = deflateRawSync(xml);
  const short = (value: number) => Buffer.from(Uint16Array.of(value).buffer);
  const long = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
  const entry = [short(20), short(0), short(8), long(0), long(crc32(xml)), long(packed.length), long(xml.length)];
  const local = Buffer.concat([long(0x04034b50), ...entry, long(name.length), name, packed]);
  const central = Buffer.concat([long(0x02014b50), short(20), ...entry, short(name.length), Buffer.alloc(16), name]);
  const end = [long(0x06054b50), long(0), short(1), short(1), long(central.length), long(local.length), short(0)];
  return Buffer.concat([local, central, ...end]);
}
