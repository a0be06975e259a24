// Requests to the site. Addresses are relative, since a proxy may put the site under a path.

import { el, queryOf } from "shared/dom.js";

/** @import { GetRoutes, Me, PostRoutes } from "rust-types" */

/** Why a request failed, in words for the user. `status` is 0 if there was no answer. */
export class Failure extends Error {
  /**
   * @param {string} text
   * @param {number} status
   */
  constructor(text, status) {
    super(text);
    this.status = status;
  }

  get isTemporary() {
    return this.status === 0 || this.status > 500;
  }
}

/**
 * What the site last said about the visitor and the ladder.
 * @type {Me}
 */
export const me = {
  role: "nobody",
  name: "",
  bot: null,
  game: "",
  cells: [],
  timeout_ms: null,
  has_coach: false,
  by_points: false,
};

/**
 * The fields of a request. Each is sent as text, so any may be given as text, or as null if it is optional.
 * @template T
 * @typedef {{[Key in keyof T]: T[Key] | string | (undefined extends T[Key] ? null : never)}} Fields
 */

/** @param {number} status */
const proxyAdvice = (status) =>
  status === 413
    ? "That file is larger than the site's proxy allows. Tell the organiser."
    : `The site is not answering (error ${status}). Try again in a minute.`;

/**
 * Sends a request, and throws a `Failure` unless it succeeds.
 * @param {string} method
 * @param {string} path
 * @param {{body?: BodyInit, headers?: Record<string, string>, signal?: AbortSignal}} parts
 */
async function request(method, path, { body, headers, signal }) {
  try {
    const response = await fetch(path, {
      method,
      body,
      signal,
      headers: { "X-Requested-With": "fetch", ...headers },
    });
    /** @param {string} type */
    const is = (type) => response.headers.get("Content-Type")?.startsWith(type);
    if (response.ok) return await (is("application/json") ? response.json() : response.text());
    throw new Failure(
      is("text/plain") ? (await response.text()).trim() : proxyAdvice(response.status),
      response.status,
    );
  } catch (error) {
    if (error instanceof Failure || signal?.aborted) throw error;
    throw new Failure("The site cannot be reached. Check your connection, and try again.", 0);
  }
}

/**
 * @template {keyof PostRoutes} Path
 * @param {Path} path
 * @param {Fields<PostRoutes[Path]["fields"]>} fields
 * @returns {Promise<PostRoutes[Path]["reply"]>}
 */
export const post = (path, fields) => request("POST", path, { body: queryOf(fields) });

/**
 * Asks again a few times while the site is busy.
 * @template {keyof GetRoutes} Path
 * @param {Path} path
 * @param {Fields<GetRoutes[Path]["fields"]>} fields
 * @param {AbortSignal} [signal]
 * @returns {Promise<GetRoutes[Path]["reply"]>}
 */
export async function get(path, fields, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await request("GET", `${path}?${queryOf(fields)}`, { signal });
    } catch (error) {
      if (!(error instanceof Failure) || error.status !== 503 || tries === 8) throw error;
      await new Promise((done) => setTimeout(done, 300 * tries));
    }
  }
}

/** @param {string} token */
export const signIn = (token) =>
  request("POST", "sign-in", { headers: { Authorization: `Bearer ${token}` } });

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
export const uploadBot = async (file) =>
  request("PUT", `upload/${encodeURIComponent(file.name)}?follow=false`, {
    body: await contentsOf(file),
  });

/**
 * Sends a file as the body, and the fields in the query.
 * @template {keyof PostRoutes} Path
 * @param {Path} path
 * @param {Fields<PostRoutes[Path]["fields"]>} fields
 * @param {File} file
 * @returns {Promise<PostRoutes[Path]["reply"]>}
 */
export const postFile = async (path, fields, file) =>
  request("POST", `${path}?${queryOf(fields)}`, { body: await contentsOf(file) });

/**
 * Reads a chosen file. Browsers refuse to read one that has changed since it was chosen.
 * @param {File} file
 */
function contentsOf(file) {
  return file.arrayBuffer().catch(() => {
    throw new Failure(
      `${file.name} cannot be read. Choose it again; a folder must be zipped first.`,
      400,
    );
  });
}

/**
 * @param {string} name
 * @param {string} csv
 */
export function downloadCsv(name, csv) {
  // Excel needs the byte-order mark to read UTF-8.
  const contents = /^[ -~\r\n]*$/.test(csv) ? csv : `\ufeff${csv}`;
  const href = URL.createObjectURL(new Blob([contents], { type: "text/csv" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
