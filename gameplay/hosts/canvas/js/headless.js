// Imports Python modules under Node, each in a new instance of the page's interpreter.
// Usage, after bundling: node headless.cjs INTERPRETER.zlib ROMFS wasm|js MODULE...
import { loadPython } from "./python.js";

// The bundler would try to resolve a direct `require`.
const requireBuiltin = (name) => process.mainModule.require(name);
const { readFileSync } = requireBuiltin("fs");
const [interpreterPath, romfsPath, invokerType, ...moduleNames] = process.argv.slice(2);
const wasmBytes = requireBuiltin("zlib").inflateSync(readFileSync(interpreterPath));
globalThis.performance ??= requireBuiltin("perf_hooks").performance;
if (invokerType === "js") WebAssembly.validate = () => false;

async function runModule(moduleName) {
  const runPython = await loadPython(wasmBytes, (text) => process.stdout.write(text));
  let frameCallback;
  const page = {
    getTime: () => performance.now() / 1000,
    setFrameCallback(callback) {
      frameCallback = callback;
    },
  };
  runPython(readFileSync(romfsPath), page, moduleName);
  while (frameCallback?.());
}

(async () => {
  for (const moduleName of moduleNames) {
    try {
      await runModule(moduleName);
    } catch (error) {
      console.error(error.message);
      process.exitCode = 1;
    }
  }
})();
