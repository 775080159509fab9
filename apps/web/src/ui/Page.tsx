import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';

interface PageProps {
  title: string;
  width?: 'narrow' | 'medium' | 'wide';
  children: ComponentChildren;
}

export function Page({ title, width = 'medium', children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Footnote`;
  }, [title]);
  return <div class={`page ${width}`}>{children}</div>;
}
