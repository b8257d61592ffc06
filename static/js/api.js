// Calls to the project's API.

const base = document.querySelector("main").dataset.api;
const TIMEOUT_MS = 20000;

export class ApiError extends Error {
  constructor(status, { code = "unreachable", message = "" } = {}) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** Sending the same again can never succeed. Anything else may pass: a sign-in, a restart, a network. */
  get isFinal() {
    return this.code !== "unreachable" && (this.status === 400 || this.status === 409);
  }
}

export async function call(url, options) {
  let response, body;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    body = response.status === 204 ? null : await response.json();
  } catch {
    throw new ApiError(response?.status ?? 0);
  }
  if (!response.ok) throw new ApiError(response.status, body?.error);
  return body;
}

export const get = (path, query = {}) => call(`${base}${path}?${new URLSearchParams(query)}`);

export const post = (path, body) => postTo(base + path, body);

/** Read each time, as signing in again changes it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

export function postTo(url, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  return call(url, { method: "POST", headers, body: JSON.stringify(body) });
}
