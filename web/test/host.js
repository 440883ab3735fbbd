// A worst-case static file server: it serves the game under a sub-path, lacks the WebAssembly
// media type, and returns the index page for every unknown path.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const DIST = process.env.FRAY_DIST ?? fileURLToPath(new URL("../../dist", import.meta.url));
const SUB_PATH = "/games/fray/";

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/**
 * @typedef {object} Host
 * @property {string} url The game's address.
 * @property {string[]} missingPaths The requested paths that do not exist.
 * @property {() => void} close
 */

/** @returns {Promise<Host>} */
export async function startHost() {
  const index = await readFile(join(DIST, "index.html"));
  /** @type {string[]} */
  const missingPaths = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    const name = path.startsWith(SUB_PATH) && (path.slice(SUB_PATH.length) || "index.html");
    const file = name && (await readFile(join(DIST, name)).catch(() => undefined));
    if (!file) missingPaths.push(path);
    const type = MEDIA_TYPES[file ? extname(name) : ".html"] ?? "application/octet-stream";
    response.writeHead(200, { "Content-Type": type }).end(file || index);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${SUB_PATH}`,
    missingPaths,
    close: () => server.close().closeAllConnections(),
  };
}
