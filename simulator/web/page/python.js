// Starts Pyodide from the downloaded files, and installs the libraries and the game.

import { PageError } from "./errors.js";
import { installLibraries } from "./unpack.js";

export const GAME_FOLDER = "/app";

/** Python with the libraries. `downloads` holds promises of bytes. `print(stream, line)` gets the game's output. */
export async function startPython(settings, downloads, print) {
  const folder = new URL(settings.pyodide, location.href).href;
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${folder}pyodide.js`),
    downloads.script ? importBytes(downloads.script) : import(`${folder}pyodide.asm.js`),
  ]).catch((error) => {
    if (error instanceof PageError || error instanceof SyntaxError) throw error; // start.js explains the second
    throw new PageError("The game could not be downloaded. Check the connection, and reload.", String(error));
  });
  const pyodide = await withDownloads(folder, downloads, () =>
    loadPyodide({
      indexURL: folder,
      packageBaseUrl: folder,
      lockFileContents: settings.lockFile,
      createPyodideModule,
      stdin: () => null,
      stdout: (line) => print("stdout", line),
      stderr: (line) => print("stderr", line),
    }),
  );
  // So that open("words.txt") finds a file beside the script, while a random.py there does not hide Python's.
  pyodide.runPython("import sys; sys.path[:] = filter(None, sys.path)");
  const sitePackages = pyodide.runPython("import site; site.getsitepackages()[0]");
  await installLibraries(pyodide, [downloads.libraries, downloads.pocketsim]);
  if (downloads.packages) pyodide.unpackArchive(await downloads.packages, "zip", { extractDir: sitePackages });
  // Pyodide's public loadPackage would need each wheel as a file of its own. The version is pinned, and a test
  // loads a large library in this way.
  for (const path of settings.largeLibraries) await pyodide._api.loadDynlib(`${sitePackages}/${path}`);
  return pyodide;
}

/** The host's module, host/game.py. */
export function importHost(pyodide) {
  // Modules last as long as the page, so the garbage collector need not look at them, now or during play.
  pyodide.runPython("import gc; gc.disable()");
  const host = pyodide.pyimport("simulator.web.host.game");
  pyodide.runPython("gc.freeze(); gc.enable()");
  return host;
}

export function installGame(pyodide, archive, folder) {
  pyodide.unpackArchive(archive, "zip", { extractDir: GAME_FOLDER });
  pyodide.FS.chdir(`${GAME_FOLDER}/${folder}`);
}

/** Pyodide would go on without its standard library, and fail in a way that cannot be caught. */
const waitForEver = () => new Promise(() => {});

function refuse(error) {
  throw new PageError("This browser cannot run the game's WebAssembly. Update it.", String(error));
}

async function importBytes(download) {
  return import(URL.createObjectURL(new Blob([await download], { type: "text/javascript" })));
}

/**
 * Runs `load` with our downloads in place of its own. Pyodide fetches them itself, reports no progress, needs
 * the right media type from the server, and waits for ever if the WebAssembly cannot be compiled.
 */
async function withDownloads(folder, { wasm, standard }, load) {
  const { fetch } = window;
  const { instantiateStreaming } = WebAssembly;
  window.fetch = async (url, options) => {
    if (String(url) === `${folder}python_stdlib.zip`) return new Response(await standard.catch(waitForEver));
    return String(url) === `${folder}pyodide.asm.wasm` ? new Response() : fetch(url, options);
  };
  // It is compiled as soon as it is here, while the other files are on their way.
  const compiled = wasm.then((bytes) => WebAssembly.compile(bytes).catch(refuse));
  const instantiated = new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = async (_response, imports) => {
      const module = await compiled;
      const instance = WebAssembly.instantiate(module, imports).catch(refuse);
      instance.then(resolve, reject);
      return { module, instance: await instance };
    };
  });
  try {
    const [result] = await Promise.all([load(), compiled, instantiated, standard]);
    return result;
  } finally {
    window.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
