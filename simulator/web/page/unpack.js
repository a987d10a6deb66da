// Installs the libraries. Python's own tarfile takes many times as long over it.

const BLOCK = 512;
// In parts, since WebAssembly's memory takes time to grow, and never shrinks.
const DECOMPRESS = `
from compression import zstd
data = compressed.to_bytes()
start(zstd.get_frame_info(data).decompressed_size)
decompressor = zstd.ZstdDecompressor()
while not decompressor.eof:
    part = decompressor.decompress(data, 1 << 18)
    if not part and not decompressor.eof:
        raise EOFError("The libraries are damaged.")
    add(part)
    data = b""
`;
// Pyodide boots with a few encodings, and the others are in the libraries.
const AFTER_UNPACKING = `
import encodings, sys

def forget_listings():  # importlib.invalidate_caches() would import thirty more modules
    for path in list(sys.path_importer_cache):
        if path.startswith(folder):
            del sys.path_importer_cache[path]

class RareModules:
    """Unpacks them at the first import of one, and leaves it to the usual finders."""

    with open(folder + "/rare-modules.txt") as listed:
        names = set(listed.read().split())

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name in cls.names:
            unpack_rare()
            cls.names = set()
            forget_listings()

forget_listings()
sys.path.insert(1, folder)
sys.meta_path.insert(0, RareModules)
encodings.__path__.append(folder + "/encodings")
`;

/** Unpacks each .tar.zst from export/compiling.py, or a promise of one, into Python's library folder. */
export async function installLibraries(pyodide, archives) {
  const folder = pyodide.runPython("import os, site; os.path.dirname(site.getsitepackages()[0])");
  for (const archive of archives) unpackTar(pyodide, await archive, folder);
  // By then the game's own packages are installed, and may hold another version of one of ours.
  const isNew = (path) => !pyodide.FS.analyzePath(path).exists;
  const unpackRare = () => unpackTar(pyodide, pyodide.FS.readFile(`${folder}/rare-modules.tar.zst`), folder, isNew);
  run(pyodide, AFTER_UNPACKING, { folder, unpack_rare: unpackRare });
}

/** The files share the tar's memory. */
function unpackTar(pyodide, compressed, folder, isWanted = () => true) {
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
    if (isWanted(path)) FS.writeFile(path, tar.subarray(at, at + size), { canOwn: true });
    at += BLOCK * Math.ceil(size / BLOCK);
  }
}

function decompress(pyodide, compressed) {
  let whole;
  let at = 0;
  const start = (size) => void (whole = new Uint8Array(size));
  const add = (part) => {
    const buffer = part.getBuffer("u8");
    whole.set(buffer.data, at);
    at += buffer.data.length;
    buffer.release();
  };
  run(pyodide, DECOMPRESS, { compressed, start, add });
  return whole;
}

function run(pyodide, code, variables) {
  const globals = pyodide.toPy(variables, { depth: 1 });
  pyodide.runPython(code, { globals });
  globals.destroy();
}
