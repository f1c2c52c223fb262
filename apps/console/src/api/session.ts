// A session needs both the cookie and the proof. The cookie is HttpOnly, but browsers send it to
// every port of a host. The proof is in localStorage, which only this origin can read.
const proofStorageKey = 'standing-proof';

export const getProofHeader = (): Record<string, string> => ({
  'x-standing-proof': localStorage.getItem(proofStorageKey) ?? '',
});

const findLinkToken = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');

/** True if the sign-in token in the URL was rejected. */
export let linkFailed = false;

/** Exchanges the one-time token in the URL fragment, from `standing console`, for a session. */
export async function signInFromLink(): Promise<void> {
  // Pasting a link into an open console tab changes only the fragment and does not reload.
  addEventListener('hashchange', () => findLinkToken() && location.reload());
  const token = findLinkToken();
  if (!token) return;
  history.replaceState(null, '', location.pathname + location.search);
  const response = await fetch('/v1/console/sessions', {
    method: 'POST',
    // Sends the current proof, so that the server deletes the previous session.
    headers: getProofHeader(),
    body: JSON.stringify({ token }),
  }).catch(() => undefined);
  linkFailed = !response?.ok;
  if (response?.ok)
    localStorage.setItem(proofStorageKey, ((await response.json()) as { proof: string }).proof);
}

export async function signOut(): Promise<void> {
  await fetch('/v1/console/sessions', { method: 'DELETE', headers: getProofHeader() });
  localStorage.removeItem(proofStorageKey);
  location.assign('/');
}
