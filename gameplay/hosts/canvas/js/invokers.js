// Emscripten emulates longjmp by routing nearly every call in the interpreter through an imported
// `invoke_*` function that catches it. In JavaScript, each such call crosses the WebAssembly
// boundary twice. So if the engine supports WebAssembly exceptions, a small module implements them.
import { INVOKERS_WASM, LINKER_WASM } from "invokers.wasm";
import { RUNTIME_EXPORT_NAMES, SIGNATURES } from "./invokers_source.js";

/** Returns the interpreter's `imports`, and `link`, which must be called with its exports. */
export function createInvokers() {
  const isSupported = WebAssembly.validate(INVOKERS_WASM) && WebAssembly.validate(LINKER_WASM);
  return isSupported ? createWasmInvokers() : createJsInvokers();
}

// Every browser allows synchronous compilation of a module smaller than 4 KB.
const instantiateSync = (wasmBytes, imports) =>
  new WebAssembly.Instance(new WebAssembly.Module(wasmBytes), imports);

function createWasmInvokers() {
  const { exports } = instantiateSync(INVOKERS_WASM);
  const { table } = exports;
  return {
    imports: exports,
    link(interpreterExports) {
      const sourceTable = interpreterExports.__indirect_function_table;
      table.grow(sourceTable.length);
      RUNTIME_EXPORT_NAMES.forEach((name, index) => {
        table.set(index, interpreterExports[name]);
      });
      instantiateSync(LINKER_WASM, { source: { table: sourceTable }, target: { table } });
    },
  };
}

function createJsInvokers() {
  const longjmpSentinel = {};
  const functionCache = [];
  let interpreterExports;

  // The arguments are listed, up to the longest of `SIGNATURES`, to avoid allocating a rest array.
  function invoke(functionIndex, arg1, arg2, arg3, arg4, arg5) {
    const stackPointer = interpreterExports.emscripten_stack_get_current();
    try {
      let callee = functionCache[functionIndex];
      if (!callee) {
        callee = interpreterExports.__indirect_function_table.get(functionIndex);
        functionCache[functionIndex] = callee;
      }
      return callee(arg1, arg2, arg3, arg4, arg5);
    } catch (error) {
      if (error !== longjmpSentinel) throw error;
      interpreterExports._emscripten_stack_restore(stackPointer);
      interpreterExports.setThrew(1, 0);
    }
  }

  const imports = {
    _emscripten_throw_longjmp() {
      throw longjmpSentinel;
    },
  };
  for (const signature of SIGNATURES) imports[`invoke_${signature}`] = invoke;
  return {
    imports,
    link(exports) {
      interpreterExports = exports;
    },
  };
}
