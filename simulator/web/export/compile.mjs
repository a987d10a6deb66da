// Runs compile_bytecode.py under Pyodide. The arguments are a folder with Pyodide and packages.zip in it, and the
// part to compile.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { URL, pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";

// This run is too short to repay the optimising compiler.
setFlagsFromString("--liftoff-only");

const [folder, part] = process.argv.slice(2);
try {
  const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
  // The columns that tracebacks underline would add a tenth to the download.
  const pyodide = await loadPyodide({ indexURL: folder, env: { PART: part, PYTHONNODEBUGRANGES: "1" } });
  const modules = pyodide.runPython("import sys, compression.zstd; ' '.join(sys.modules)");
  pyodide.FS.writeFile("boot.txt", modules);
  const packages = new Uint8Array(readFileSync(join(folder, "packages.zip")));
  pyodide.unpackArchive(packages, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  pyodide.runPython(readFileSync(new URL("compile_bytecode.py", import.meta.url), "utf8"));
  writeFileSync(join(folder, "bytecode.zip"), pyodide.FS.readFile("bytecode.zip"));
} catch (error) {
  process.stderr.write(`${error}\n`);
  process.exitCode = 1;
}
