// Streaming download and compilation of the WebAssembly module, with progress.

/**
 * @param {string} url
 * @param {number} size The uncompressed size in bytes, which Content-Length does not give for a compressed response.
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<WebAssembly.Module>}
 */
export async function downloadModule(url, size, onProgress) {
  const response = await fetch(url);
  if (!response.ok || !response.body) {
    throw new Error(`${url}: the server answered ${response.status} ${response.statusText}`);
  }
  if (response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new Error(`${url}: expected WebAssembly, but the server sent a web page`);
  }
  let receivedBytes = 0;
  /** @type {TransformStream<Uint8Array, Uint8Array>} */
  const counter = new TransformStream({
    transform(chunk, controller) {
      receivedBytes += chunk.length;
      onProgress(Math.min(receivedBytes / size, 1));
      controller.enqueue(chunk);
    },
  });
  // compileStreaming requires this media type, which some hosts do not send.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}
