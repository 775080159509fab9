const STORAGE_KEY = 'footnote-theme';
const root = document.documentElement;
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function applyTheme() {
  const theme = localStorage.getItem(STORAGE_KEY) ?? 'system';
  root.dataset.theme = theme;
  // Swagger UI's own switch.
  root.classList.toggle('dark-mode', theme === 'system' ? systemIsDark.matches : theme === 'dark');
}

/** Applies the chosen theme, now and when the system or another tab changes it. */
export function followTheme() {
  systemIsDark.addEventListener('change', applyTheme);
  addEventListener('storage', applyTheme);
  applyTheme();
}

/** Switches between the system's theme and its opposite. */
export function toggleTheme() {
  const opposite = systemIsDark.matches ? 'light' : 'dark';
  localStorage.setItem(STORAGE_KEY, root.dataset.theme === opposite ? 'system' : opposite);
  applyTheme();
}
