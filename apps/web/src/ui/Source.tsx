/** The address as a link target, unless it is anything but http(s). */
function webUrl(address: string): URL | null {
  const url = URL.parse(address);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : null;
}

/** Where a source is, in short: a site's name or a file's. */
export function placeOf(address: string): string {
  const url = URL.parse(address);
  if (url?.protocol !== 'file:') return webUrl(address)?.host.replace(/^www\./, '') ?? address;
  return decodeURIComponent(url.pathname.split('/').findLast(Boolean) ?? '/');
}

/** A web page's title as a link. Any other source, such as a file, is named but not linked. */
export function SourceLink({ url, title }: { url: string; title: string }) {
  const target = webUrl(url);
  const label = <bdi>{title || placeOf(url)}</bdi>;
  if (!target) return <span title={url}>{label}</span>;
  return (
    <a href={target.href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}
