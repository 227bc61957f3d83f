// The token lasts as long as the tab, unless the user asks for more. It never enters a URL.

const KEY = "earbench-token";

export function currentToken() {
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

export function keepToken(token, { acrossTabs }) {
  forgetToken();
  (acrossTabs ? localStorage : sessionStorage).setItem(KEY, token);
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}
