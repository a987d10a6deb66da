// Installs the libraries. Python's own tarfile takes many times as long over it.

const BLOCK = 512;
// Python remembers what a folder held, and importlib.invalidate_caches() would import thirty more modules. Pyodide
// boots with a few encodings, and the others are in the libraries.
const AFTER_UNPACKING = `
import encodings, sys
for path in list(sys.path_importer_cache):
    if path.startswith(folder):
        del sys.path_importer_cache[path]
sys.path.insert(1, folder)
encodings.__path__.append(folder + "/encodings")
`;

/** Unpacks each .tar.zst from export/compiling.py, or a promise of one, into Python's library folder. */
export async function installLibraries(pyodide, archives) {
  const folder = pyodide.runPython("import os, site; os.path.dirname(site.getsitepackages()[0])");
  for (const archive of archives) unpackTar(pyodide, await archive, folder);
  pyodide.runPython(AFTER_UNPACKING, { globals: pyodide.toPy({ folder }) });
}

/** The files share the tar's memory. */
function unpackTar(pyodide, compressed, folder) {
  const { FS } = pyodide;
  const tar = decompress(pyodide, compressed);
  const decoder = new TextDecoder();
  const folders = new Set();
  let at = 0;
  const field = (start, length) => decoder.decode(tar.subarray(at + start, at + start + length)).split("\0", 1)[0];
  while (tar[at]) {
    const path = [folder, field(345, 155), field(0, 100)].filter(Boolean).join("/");
    const size = parseInt(field(124, 12), 8);
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(parent)) FS.mkdirTree(parent);
    folders.add(parent);
    at += BLOCK;
    FS.writeFile(path, tar.subarray(at, at + size), { canOwn: true });
    at += BLOCK * Math.ceil(size / BLOCK);
  }
}

function decompress(pyodide, compressed) {
  const action = pyodide.runPython("from compression import zstd; lambda data: zstd.decompress(data.to_bytes())");
  const result = action(compressed);
  const bytes = result.toJs();
  result.destroy();
  action.destroy();
  return bytes;
}
