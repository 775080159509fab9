import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { Icon } from './Icon.tsx';

export function DownloadMenu({ children }: { children: ComponentChildren }) {
  const id = useId();
  return (
    <>
      <button type="button" class="button" popovertarget={id}>
        <Icon name="download" />
        Download
      </button>
      <div id={id} class="menu" popover="auto">
        {children}
      </div>
    </>
  );
}

const formatNames = { xlsx: 'Excel', csv: 'CSV', jsonl: 'JSON Lines' };

interface DownloadProps {
  format: keyof typeof formatNames;
  label?: string;
  href: string;
  /** For a file that the server does not name. */
  filename?: string;
  /** A browser tells the page nothing of a download that fails, so this first checks that the work is still there. */
  guard: (download: () => void) => void;
}

export function Download({ format, label = formatNames[format], href, filename = '', guard }: DownloadProps) {
  function download(event: MouseEvent) {
    const link = event.currentTarget as HTMLElement;
    const unguarded = link.cloneNode() as HTMLElement;
    event.preventDefault();
    link.closest<HTMLElement>('[popover]')?.hidePopover();
    guard(() => unguarded.click());
  }
  return (
    <a href={href} download={filename} onClick={download}>
      {label} <small>.{format}</small>
    </a>
  );
}
