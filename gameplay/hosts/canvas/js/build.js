// Minifies scripts with esbuild, and prints a JSON array of the results.
// Usage: node build.js FILE...
// A file in this directory, or a .jsx file, is bundled with its imports.
import { readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { build, transform } from "esbuild";
import { generateInvokersWat, generateLinkerWat } from "./invokers_source.js";

// Safari 13 supports destructuring. esbuild, which cannot lower it, treats it as unsupported because
// of a bug with a rest element and an array literal: `[a, ...b] = [1, 2]`.
const HOST_TARGET_OPTIONS = { target: ["chrome78", "ios13"], supported: { destructuring: true } };
// The bridge and the fallback card must run in browsers that cannot parse the game's script.
const ES5_DIRECTORY_PATTERN = /(hosts.page|packaging.pages|networks.scripts)$/;
const MINIFY_OPTIONS = { minify: true, legalComments: "none", logLevel: "error" };

async function loadInvokersModule() {
  const wabt = await (await import("wabt")).default();
  const assembleWat = (wat) =>
    wabt.parseWat("invokers", wat, { exceptions: true }).toBinary({}).buffer;
  const contents = `
    export const INVOKERS_WASM = new Uint8Array([${assembleWat(generateInvokersWat())}]);
    export const LINKER_WASM = new Uint8Array([${assembleWat(generateLinkerWat())}]);`;
  return { contents };
}

/** Provides the virtual module "invokers.wasm". */
const invokersPlugin = {
  name: "invokers",
  setup(hooks) {
    hooks.onResolve({ filter: /^invokers\.wasm$/ }, ({ path }) => ({ path, namespace: "wat" }));
    hooks.onLoad({ filter: /./, namespace: "wat" }, loadInvokersModule);
  },
};

async function bundleFile(file, options) {
  const { outputFiles } = await build({
    ...MINIFY_OPTIONS,
    ...options,
    entryPoints: [file],
    bundle: true,
    write: false,
  });
  return outputFiles[0].text;
}

function bundleHostScript(file) {
  return bundleFile(file, { ...HOST_TARGET_OPTIONS, format: "iife", plugins: [invokersPlugin] });
}

/** Bundles a Preact application for current browsers, with Preact's licence as its banner. */
function bundlePreactApp(file) {
  const license = readFileSync(
    new URL("LICENSE", import.meta.resolve("preact/package.json")),
    "utf8",
  );
  return bundleFile(file, {
    format: "esm",
    target: "es2023",
    jsx: "automatic",
    jsxImportSource: "preact",
    banner: { js: `/*! This bundle contains Preact.\n\n${license}*/` },
  });
}

async function minifyFile(file) {
  const target = ES5_DIRECTORY_PATTERN.test(dirname(file)) ? "es5" : "es2020";
  const source = readFileSync(file, "utf8");
  return (await transform(source, { ...MINIFY_OPTIONS, target, sourcefile: file })).code;
}

function compileFile(file) {
  if (file.endsWith(".jsx")) return bundlePreactApp(file);
  return dirname(file) === import.meta.dirname ? bundleHostScript(file) : minifyFile(file);
}

const files = process.argv.slice(2).map((file) => realpathSync(file));
try {
  console.log(JSON.stringify(await Promise.all(files.map(compileFile))));
} catch (error) {
  if (!error.errors) throw error;
  process.exitCode = 1; // esbuild has already logged each error with its location
}
