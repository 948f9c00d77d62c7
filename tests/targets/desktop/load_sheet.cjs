// Load a sprite sheet with PixiJS and with Phaser, and say what each made of it. Run where their packages are.
// The argument is the sheet's path. There is no browser, so a picture is only its size.
const fs = require("node:fs");
const path = require("node:path");
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");

const load = createRequire(path.resolve("package.json"));
const sheetUrl = pathToFileURL(process.argv[2]);
const readSheet = () => JSON.parse(fs.readFileSync(sheetUrl, "utf8"));
const warnings = [];
console.warn = (...words) => warnings.push(words.join(" "));

function pngSize(url) {
  const data = fs.readFileSync(url);
  return { width: data.readUInt32BE(16), height: data.readUInt32BE(20) };
}

async function pixi() {
  globalThis.navigator ??= { userAgent: "" };
  const { AnimatedSprite, Texture, TextureSource, spritesheetAsset } = load("pixi.js");
  // This is the parser that Assets.load picks. It asks the loader for the picture's URL.
  const loader = { load: async ([{ src }]) => ({ [src]: new Texture({ source: new TextureSource(pngSize(new URL(src))) }) }) };
  const file = { src: sheetUrl.href };
  if (!(await spritesheetAsset.loader.testParse(readSheet(), file))) throw new Error("PixiJS sees no sheet");
  const sheet = await spritesheetAsset.loader.parse(readSheet(), file, loader);

  const describe = ({ frame, trim, orig }, anchor) => ({
    box: [frame.x, frame.y, frame.width, frame.height],
    offset: trim ? [trim.x, trim.y] : [0, 0],
    size: [orig.width, orig.height],
    pivot: [anchor.x * orig.width, anchor.y * orig.height],
  });
  const animations = Object.entries(sheet.animations).map(([name, textures]) => {
    const timed = textures.map((texture) => ({ texture, time: sheet.data.frames[texture.label].duration }));
    const sprite = new AnimatedSprite({ textures: timed, updateAnchor: true, autoUpdate: false });
    const steps = timed.map(({ time }, step) => {
      sprite.gotoAndStop(step);
      return { ...describe(sprite.texture, sprite.anchor), duration: time };
    });
    return [name, steps];
  });
  const frames = Object.values(sheet.textures).map((texture) => describe(texture, texture.defaultAnchor));
  return { frames, animations };
}

function phaser() {
  // The whole of Phaser needs a browser. These are what load.atlas and load.aseprite call once the files have arrived.
  const Texture = load("phaser/src/textures/Texture.js");
  const AnimationManager = load("phaser/src/animations/AnimationManager.js");
  const EventEmitter = load("eventemitter3");

  const data = readSheet();
  const parseAtlas = load(`phaser/src/textures/parsers/${Array.isArray(data.frames) ? "JSONArray" : "JSONHash"}.js`);
  const texture = new Texture({}, "sheet", []);
  texture.source.push(pngSize(new URL(data.meta.image, sheetUrl)));
  parseAtlas(texture, 0, data);
  const textures = { getFrame: (_, name) => texture.get(name) };
  const manager = new AnimationManager({ events: new EventEmitter(), textures, cache: { json: { get: () => data } } });
  manager.boot();

  const describe = (frame) => ({
    box: [frame.cutX, frame.cutY, frame.cutWidth, frame.cutHeight],
    offset: [frame.x, frame.y],
    size: [frame.realWidth, frame.realHeight],
    pivot: frame.customPivot ? [frame.pivotX * frame.realWidth, frame.pivotY * frame.realHeight] : null,
  });
  const animations = manager
    .createFromAseprite("sheet")
    .map(({ key, frames }) => [key, frames.map(({ frame, duration }) => ({ ...describe(frame), duration }))]);
  return { frames: texture.getFrameNames().map((name) => describe(texture.get(name))), animations };
}

pixi().then((fromPixi) => console.log(JSON.stringify({ pixi: fromPixi, phaser: phaser(), warnings })));
