const STORAGE_KEY = 'footnote-theme';
const root = document.documentElement;

export function restoreTheme() {
  root.dataset.theme = localStorage.getItem(STORAGE_KEY) ?? 'system';
}

/** Switches between the system's theme and its opposite. */
export function toggleTheme() {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  localStorage.setItem(STORAGE_KEY, root.dataset.theme === opposite ? 'system' : opposite);
  restoreTheme();
}
