// A loader for MicroPython's official WebAssembly build, which replaces the port's own.
//
// The port's loader fetches by URL, emulates a file system and proxies every type of object. This
// one mounts a single ROMFS image, and marshals only numbers, strings, booleans, null and callbacks.
// The type tags are those of the port's proxy_c.c, so package.json pins its version.
import { createInvokers } from "./invokers.js";

const PYTHON_TYPE_TAGS = { error: -1, none: 1, bool: 2, int: 3, float: 4, string: 5, callable: 6 };
const JS_TYPE_TAGS = { none: 1, bool: 2, int: 3, float: 4, string: 5, object: 7 };
const VALUE_BYTES = 12; // a marshalled value is a 32-bit type tag and 8 bytes of data
const MAX_ARGUMENT_COUNT = 8;
const STACK_WORDS = 8192;
const HEAP_BYTES = 12 << 20; // fits in the module's initial memory, so that it need not grow
const WASM_PAGE_BYTES = 65536;
const IOVEC_BYTES = 8; // a 32-bit pointer and a 32-bit length
const ENOENT = 44;

/**
 * Resolves to `run(romfs, page, moduleName)`, which mounts `romfs`, registers the object `page` as
 * the Python module `page`, and imports `moduleName`. `writeOutput` receives stdout and stderr.
 */
export async function loadPython(wasmBytes, writeOutput) {
  const decoder = new TextDecoder();
  const encoder = new TextEncoder();
  const objectTable = [null, null]; // the port reserves the first two references
  let wasmExports, memoryBytes, memoryView;

  /** Required whenever the memory grows, which detaches its buffer. */
  function updateMemoryViews() {
    memoryBytes = new Uint8Array(wasmExports.memory.buffer);
    memoryView = new DataView(wasmExports.memory.buffer);
  }
  const readInt32 = (pointer) => memoryView.getInt32(pointer, true);
  const writeInt32 = (pointer, value) => memoryView.setInt32(pointer, value, true);
  const readString = (pointer, length) =>
    decoder.decode(memoryBytes.subarray(pointer, pointer + length));

  /** Returns a pointer to a null-terminated copy of `bytes`. */
  function copyToHeap(bytes) {
    const pointer = wasmExports.malloc(bytes.length + 1);
    memoryBytes.set(bytes, pointer);
    memoryBytes[pointer + bytes.length] = 0;
    return pointer;
  }

  /** Unmarshals a Python value, or throws if it is an exception. */
  function readValue(pointer) {
    switch (readInt32(pointer)) {
      case PYTHON_TYPE_TAGS.int:
        return readInt32(pointer + 4);
      case PYTHON_TYPE_TAGS.float:
        return memoryView.getFloat64(pointer + 4, true);
      case PYTHON_TYPE_TAGS.string:
        return readString(readInt32(pointer + 8), readInt32(pointer + 4));
      case PYTHON_TYPE_TAGS.bool:
        return readInt32(pointer + 4) !== 0;
      case PYTHON_TYPE_TAGS.callable:
        return wrapCallable(readInt32(pointer + 4));
      case PYTHON_TYPE_TAGS.error: {
        const typeAndTraceback = readString(readInt32(pointer + 8), readInt32(pointer + 4));
        throw new Error(typeAndTraceback.split("\x04")[1]);
      }
      default:
        return null;
    }
  }

  function writeValue(pointer, value) {
    if (value === undefined || value === null) {
      writeInt32(pointer, JS_TYPE_TAGS.none);
    } else if (typeof value === "string") {
      const bytes = encoder.encode(value);
      const stringPointer = copyToHeap(bytes); // freed by MicroPython
      writeInt32(pointer, JS_TYPE_TAGS.string);
      writeInt32(pointer + 4, bytes.length);
      writeInt32(pointer + 8, stringPointer);
    } else if (typeof value === "boolean" || value === (value | 0)) {
      writeInt32(pointer, typeof value === "boolean" ? JS_TYPE_TAGS.bool : JS_TYPE_TAGS.int);
      writeInt32(pointer + 4, +value);
    } else if (typeof value === "number") {
      writeInt32(pointer, JS_TYPE_TAGS.float);
      memoryView.setFloat64(pointer + 4, value, true);
    } else {
      writeInt32(pointer, JS_TYPE_TAGS.object);
      writeInt32(pointer + 4, objectTable.push(value) - 1);
    }
  }

  function wrapCallable(reference) {
    const resultPointer = wasmExports.malloc((MAX_ARGUMENT_COUNT + 1) * VALUE_BYTES);
    const argsPointer = resultPointer + VALUE_BYTES;
    return (...args) => {
      args.forEach((value, index) => {
        writeValue(argsPointer + index * VALUE_BYTES, value);
      });
      wasmExports.proxy_c_to_js_call(reference, args.length, argsPointer, resultPointer);
      return readValue(resultPointer);
    };
  }

  const invokers = createInvokers();
  // The port defines these names and signatures. A `reference` is an index into `objectTable`.
  const providedImports = Object.assign({}, invokers.imports, {
    call0(reference, resultPointer) {
      writeValue(resultPointer, objectTable[reference]());
    },
    call1(reference, _isMethodCall, argPointer, resultPointer) {
      writeValue(resultPointer, objectTable[reference](readValue(argPointer)));
    },
    call2(reference, _isMethodCall, firstPointer, secondPointer, resultPointer) {
      const result = objectTable[reference](readValue(firstPointer), readValue(secondPointer));
      writeValue(resultPointer, result);
    },
    calln(reference, _isMethodCall, argCount, argsPointer, resultPointer) {
      const args = [];
      for (let index = 0; index < argCount; index++) {
        args.push(readValue(argsPointer + index * VALUE_BYTES));
      }
      writeValue(resultPointer, objectTable[reference](...args));
    },
    lookup_attr(reference, namePointer, resultPointer) {
      const name = readString(namePointer, memoryBytes.indexOf(0, namePointer) - namePointer);
      const value = objectTable[reference][name];
      writeValue(resultPointer, value);
      return value === undefined ? 0 : 1;
    },
    js_check_existing: () => -1,
    proxy_js_free_obj() {},
    mp_js_time_ms: Date.now,
    mp_js_ticks_ms: () => performance.now(),
    emscripten_resize_heap(requestedBytes) {
      wasmExports.memory.grow(Math.ceil((requestedBytes - memoryBytes.length) / WASM_PAGE_BYTES));
      updateMemoryViews();
      return 1;
    },
    fd_write(_fileDescriptor, iovecsPointer, iovecCount, byteCountPointer) {
      let byteCount = 0;
      for (let index = 0; index < iovecCount; index++) {
        const iovecPointer = iovecsPointer + index * IOVEC_BYTES;
        const length = readInt32(iovecPointer + 4);
        writeOutput(readString(readInt32(iovecPointer), length));
        byteCount += length;
      }
      writeInt32(byteCountPointer, byteCount);
      return 0;
    },
  });
  const createImportStub = (name) => () => {
    if (name.startsWith("__syscall_")) return -ENOENT;
    throw new Error(`MicroPython called ${name}, which this page does not provide`);
  };
  const imports = new Proxy(providedImports, {
    get: (target, name) => target[name] ?? createImportStub(name),
  });
  const { instance } = await WebAssembly.instantiate(wasmBytes, {
    env: imports,
    wasi_snapshot_preview1: imports,
  });

  wasmExports = instance.exports;
  invokers.link(wasmExports);
  updateMemoryViews();
  wasmExports.emscripten_stack_init();
  wasmExports.__wasm_call_ctors();

  return (romfs, page, moduleName) => {
    wasmExports.mp_js_register_romfs(copyToHeap(romfs), romfs.length);
    wasmExports.mp_js_init(STACK_WORDS, HEAP_BYTES);
    wasmExports.proxy_c_init();
    const valuePointer = wasmExports.malloc(VALUE_BYTES);
    writeValue(valuePointer, page);
    wasmExports.mp_js_register_js_module(copyToHeap(encoder.encode("page")), valuePointer);
    wasmExports.mp_js_do_import(copyToHeap(encoder.encode(moduleName)), valuePointer);
    readValue(valuePointer); // throws if the import raised
  };
}
