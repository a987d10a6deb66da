// The phone: its screen at a frame, with the fingers on it.

const BEZEL = 28, MAX_ZOOM = 2;
const VEILS = { lock: "Locked", call: "Incoming call", home: "In the background", ended: "The game has ended" };

function screenView(trace) {
  const canvas = byId("screen"), room = byId("room"), findPicture = pictureFinder(trace.pictures);
  let size = trace.panel, drawn;

  function fit() {
    const zoom = Math.min((room.clientWidth - BEZEL) / size[0], (room.clientHeight - BEZEL) / size[1], MAX_ZOOM);
    const snapped = zoom >= 1 && zoom < 1.15 ? 1 : zoom; // pixel for pixel is sharper than a little larger
    byId("glass").style.cssText = `width: ${size[0] * snapped}px; height: ${size[1] * snapped}px`;
  }
  new ResizeObserver(fit).observe(room);

  function fingerAt([x, y, faded]) {
    const mark = element("i", faded ? "" : "down");
    const width = 2 * trace.fingerRadius * (1 + faded / 2);
    mark.style.cssText =
      `left: ${100 * x / size[0]}%; top: ${100 * y / size[1]}%; width: ${100 * width / size[0]}%; opacity: ${1 - faded}`;
    return mark;
  }

  return async (frame, state) => {
    const { picture, textures } = (await findPicture(frame)) ?? {};
    const isWide = state.orientation.startsWith("landscape");
    size = picture?.size ?? (isWide ? [...trace.panel].reverse() : trace.panel);
    if (picture !== drawn) {
      const image = picture ? rasterise(picture, textures) : new ImageData(...size);
      if (canvas.width !== image.width || canvas.height !== image.height) {
        [canvas.width, canvas.height] = [image.width, image.height];
      }
      canvas.getContext("2d").putImageData(image, 0, 0);
      drawn = picture;
    }
    fit();
    byId("fingers").replaceChildren(...(trace.fingers[lastAt(trace.fingers, frame)]?.marks ?? []).map(fingerAt));
    const veil = picture || frame ? VEILS[state.state] : "Nothing is drawn yet";
    Object.assign(byId("veil"), { textContent: veil ?? "", hidden: !veil });
    const age = picture && frame > picture.last ? ` · picture from frame ${counted(picture.last)}` : "";
    byId("caption").title = age && "Not every picture is kept, so that the page stays small.";
    byId("caption").textContent = `${state.orientation} · ${size[0]}×${size[1]}${age}`;
  };
}
