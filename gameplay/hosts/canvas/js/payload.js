// Decodes the binary blobs that gameplay/packaging/pages/payload.py embeds in the page.

/** Blobs are stored as base64 in attributes, which browsers parse faster than script text. */
export function readBlob(index) {
  const base64 = document.querySelectorAll("[data-playable]")[index].dataset.playable;
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const binaryString = atob(base64);
  const bytes = new Uint8Array(binaryString.length);
  for (let offset = 0; offset < bytes.length; offset++) {
    bytes[offset] = binaryString.charCodeAt(offset);
  }
  return bytes;
}

/** Decompresses the zlib blob at `index`. `size` is its decompressed length in bytes. */
export async function decompressBlob({ index, size }) {
  const compressed = readBlob(index);
  // Safari before 16.4 has no DecompressionStream. The fallback is imported lazily, because it
  // builds large tables when it loads.
  if (!self.DecompressionStream) return (await import("./inflate.js")).unzlibSync(compressed);
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  writer.write(compressed).catch(() => {}); // the reader rejects with the same error
  writer.close().catch(() => {});
  // `new Response(stream.readable)` would deliver the bytes several tasks later than a reader.
  const bytes = new Uint8Array(size);
  const reader = stream.readable.getReader();
  let offset = 0;
  for (;;) {
    const { done, value: chunk } = await reader.read();
    if (done) return bytes;
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
}
