// Requests to the site. Addresses are relative, since a proxy may put the site under a path.

/** Why a request failed, in words for the user. `status` is 0 if there was no answer. */
class Failure extends Error {
  constructor(text, status) {
    super(text);
    this.status = status;
  }

  get mayPass() {
    return this.status === 0 || this.status > 500;
  }
}

/** What the site says of the visitor and the ladder: see `me` in session.rs. */
const me = { role: "nobody" };

const given = (fields) => Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
const withQuery = (path, fields) => `${path}?${new URLSearchParams(given(fields))}`;

const proxyAdvice = (status) =>
  status === 413 ? "That file is larger than the site's proxy allows. Tell the organiser." : `The site is not answering (error ${status}). Try again in a minute.`;

async function request(method, path, { body, headers, signal } = {}) {
  try {
    const response = await fetch(path, { method, body, signal, headers: { "X-Requested-With": "fetch", ...headers } });
    const is = (type) => response.headers.get("Content-Type")?.startsWith(type);
    if (response.ok) return await (is("application/json") ? response.json() : is("text/csv") ? response.blob() : response.text());
    throw new Failure(is("text/plain") ? (await response.text()).trim() : proxyAdvice(response.status), response.status);
  } catch (error) {
    if (error instanceof Failure || signal?.aborted) throw error;
    throw new Failure("The site cannot be reached. Check your connection, and try again.", 0);
  }
}

const post = (path, fields = {}) => request("POST", path, { body: new URLSearchParams(given(fields)) });
const signIn = (token) => request("POST", "sign-in", { headers: { Authorization: `Bearer ${token}` } });

/** Asks again a few times while the site is busy. */
async function get(path, fields, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await request("GET", withQuery(path, fields), { signal });
    } catch (error) {
      if (error.status !== 503 || tries === 8) throw error;
      await new Promise((done) => setTimeout(done, 300 * tries));
    }
  }
}

/** The bytes of a chosen file. One that has changed on the disk must be chosen again. */
function contentsOf(file) {
  return file.arrayBuffer().catch(() => {
    throw new Failure(`${file.name} cannot be read. Choose it again; a folder must be zipped first.`, 400);
  });
}

function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "text/csv" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
