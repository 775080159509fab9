/** Gathers a cell's text from its `<t>` runs or its `<v>`, without the phonetic guides of Japanese text. */
export class TextCollector {
  private gathered = '';
  private inText = false;
  private inGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.inGuide = true;
    this.inText = !this.inGuide && (name === 't' || name === 'v');
  }

  text(text: string): void {
    if (this.inText) this.gathered += text;
  }

  close(name: string): void {
    if (name === 'rPh') this.inGuide = false;
    this.inText = false;
  }

  /** The text so far, with `_x000D_` escapes undone and `\n` for line endings. */
  take(): string {
    const text = this.gathered;
    this.gathered = '';
    return text
      .replace(/_x([\da-fA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
      .replace(/\r{1,2}\n|\r/g, '\n');
  }
}
