// @ts-check
// Starts Pyodide from the files that the page has downloaded, and puts Henka's into it.

/**
 * As much of Pyodide as is used here.
 * @typedef {object} Pyodide
 * @property {(archive: ArrayBuffer, format: string, options: { extractDir: string }) => void} unpackArchive
 * @property {(module: string) => any} pyimport
 * @property {{ writeFile: (path: string, content: Uint8Array) => void }} FS
 */

const PACKAGES = "/packages";

/** @param {Blob} file */
const unpacked = (file) => new Response(file.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

/**
 * @param {Record<string, Blob>} files
 * @returns {Promise<Pyodide>}
 */
export async function startPyodide(files) {
  const [wasm, library] = [unpacked(files["pyodide-wasm"]), unpacked(files["standard-library"])];
  const [{ loadPyodide, lockFileContents }] = await Promise.all([
    import(new URL("../../pyodide.js", import.meta.url).href),
    unpacked(files["pyodide-script"]).then(
      (script) => import(URL.createObjectURL(new Blob([script], { type: "text/javascript" }))),
    ),
  ]);
  // Pyodide has no other way to be handed these two, and so can fetch nothing else.
  self.fetch = async (address) =>
    new Response(await (String(address).endsWith(".wasm") ? wasm : library), {
      headers: { "Content-Type": "application/wasm" },
    });
  await Promise.all([wasm, library]);
  return new Promise((resolve, reject) => {
    // It would only log that the browser cannot run it, and wait for ever.
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instantiating = instantiate(source, imports);
      instantiating.catch(reject);
      return instantiating;
    };
    const indexURL = new URL(".", import.meta.url).href;
    loadPyodide({ indexURL, lockFileContents, env: { PYTHONPATH: PACKAGES } }).then(resolve, reject);
  });
}

const installed = new Set(["pyodide-wasm", "pyodide-script", "standard-library"]);

/**
 * @param {Pyodide} pyodide
 * @param {Record<string, Blob>} files
 */
export async function install(pyodide, files) {
  for (const [name, file] of Object.entries(files)) {
    if (installed.has(name)) continue;
    pyodide.unpackArchive(await unpacked(file), "zip", { extractDir: PACKAGES });
    pyodide.pyimport("importlib").invalidate_caches();
    installed.add(name);
  }
}
