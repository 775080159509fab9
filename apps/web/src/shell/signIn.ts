let leaving = false;

/** Leaves for the sign-in page, which leads back to this one unless the user has signed out. */
export function goToSignIn({ comeBack }: { comeBack: boolean }): void {
  // Every request that is in flight fails at once.
  if (leaving) return;
  leaving = true;
  const { pathname, hash } = location;
  const query = pathname === '/' ? '' : `?${new URLSearchParams({ next: pathname })}`;
  location.replace(comeBack ? `/sign-in${query}${hash}` : '/sign-in');
}

/** Leaves the sign-in page for the one that was asked for, which must be on this server. */
export function goOnFromSignIn(): void {
  const next = new URLSearchParams(location.search).get('next');
  location.replace(location.origin + (next?.startsWith('/') ? next : '/') + location.hash);
}
