// Generates the WebAssembly text (WAT) of the modules that invokers.js loads. build.js assembles it.

// The first character is the result type (i32 or void), and each other one is an i32 parameter.
export const SIGNATURES = "i ii iii iiii iiiii iiiiii v vi vii viii viiii".split(" ");
// The interpreter's exports at the first indexes of the invokers' table. A copy of the
// interpreter's own table follows them.
export const RUNTIME_EXPORT_NAMES = [
  "emscripten_stack_get_current",
  "_emscripten_stack_restore",
  "setThrew",
];

// The `nop` is required: WebKit (WebKitGTK 2.50) intermittently skips the `catch` when the call
// that throws is the last instruction of its `try` block.
function generateInvokerFunction(signature) {
  const paramCount = signature.length - 1;
  const result = signature[0] === "i" ? "(result i32)" : "";
  const params = "(param i32)".repeat(paramCount);
  const args = Array.from({ length: paramCount }, (_, index) => `local.get ${index + 1}`).join(" ");
  return `(func (export "invoke_${signature}") (param i32) ${params} ${result} (local $stack i32)
    (local.set $stack (call_indirect (result i32) (i32.const 0)))
    try ${result}
      ${args}
      (i32.add (local.get 0) (i32.const ${RUNTIME_EXPORT_NAMES.length}))
      call_indirect ${params} ${result}
      nop
    catch $longjmp
      (call_indirect (param i32) (local.get $stack) (i32.const 1))
      (call_indirect (param i32 i32) (i32.const 1) (i32.const 0) (i32.const 2))
      ${result && "i32.const 0"}
    end)`;
}

export function generateInvokersWat() {
  return `(module
    (tag $longjmp)
    (table (export "table") ${RUNTIME_EXPORT_NAMES.length} funcref)
    (func (export "_emscripten_throw_longjmp") (throw $longjmp))
    ${SIGNATURES.map(generateInvokerFunction).join("\n")})`;
}

/** Copies the interpreter's table to the invokers'. A copy in JavaScript would wrap each function. */
export function generateLinkerWat() {
  return `(module
    (import "source" "table" (table $source 0 funcref))
    (import "target" "table" (table $target 0 funcref))
    (func $copy
      (table.copy $target $source
        (i32.const ${RUNTIME_EXPORT_NAMES.length}) (i32.const 0) (table.size $source)))
    (start $copy))`;
}
