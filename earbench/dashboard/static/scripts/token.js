// The token lasts as long as the tab, unless the user asks for more. It never enters a URL.

const KEY = "earbench-token";
const signOuts = new BroadcastChannel("earbench-sign-out");
signOuts.onmessage = leave;

export function currentToken() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

export function keepToken(token, { acrossTabs }) {
  forgetToken();
  (acrossTabs ? localStorage : sessionStorage).setItem(KEY, token);
}

/** In every tab, since each may hold a token of its own. */
export function signOut() {
  signOuts.postMessage(null);
  leave();
}

function leave() {
  forgetToken();
  location.reload();
}

function forgetToken() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}
