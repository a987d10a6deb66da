// Runs a Python script in a site's own runtime. The argument is JSON from node.py.

/* global WebAssembly */

import { Buffer } from "node:buffer";
import { readFileSync, readSync, realpathSync, writeSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const { site, folders, script, environment, requests, answers, navigator } = JSON.parse(process.argv[2]);

function readExactly(length) {
  const bytes = Buffer.alloc(length);
  for (let done = 0; done < length; ) {
    const count = readSync(answers, bytes, done, length - done);
    if (!count) throw new Error("The desktop has stopped answering.");
    done += count;
  }
  return bytes;
}

globalThis.askDesktop = (request) => {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(request.length);
  const message = Buffer.concat([length, request]);
  for (let done = 0; done < message.length; ) done += writeSync(requests, message, done);
  return new Uint8Array(readExactly(readExactly(4).readUInt32LE()));
};

// Pyodide builds its wasm-gc helpers from a few bytes each, which tells them from any library.
globalThis.smallModules = 0;
const count = (bytes) => (globalThis.smallModules += bytes.byteLength < 1000 && Buffer.from(bytes).includes(0xfb));
WebAssembly.compile = new Proxy(WebAssembly.compile, { apply: (f, _, [bytes]) => (count(bytes), f(bytes)) });
WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, [bytes]) => (count(bytes), new Module(bytes)) });
if (navigator) Object.defineProperty(globalThis, "navigator", { value: navigator });

const { loadPyodide } = await import(pathToFileURL(join(site, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: site, env: environment });
const { installLibraries } = await import(pathToFileURL(join(site, "unpack.mjs")));
const { signalRegularly } = await import(pathToFileURL(join(site, "stuck.mjs")));
globalThis.signalRegularly = (signal) => signalRegularly(pyodide, signal);
pyodide.runPython("import sys; sys.path[:] = filter(None, sys.path)");
const archives = JSON.parse(environment.ARCHIVES).map((name) => new Uint8Array(readFileSync(join(site, name))));
await installLibraries(pyodide, archives);
for (const root of folders) {
  pyodide.FS.mkdirTree(root);
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: realpathSync(root) }, root);
}
try {
  pyodide.runPython(script);
} catch (error) {
  process.stderr.write(`${error}\n`);
  process.exitCode = 1;
}
