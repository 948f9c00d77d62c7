// Validate a glTF file with Khronos's validator, and pose it with three.js. Run where their packages are.
// Standard input is {"file": ..., "times": {clip: [seconds, ...]}}.
import fs from "node:fs";
import path from "node:path";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(path.resolve("package.json"));
const load = (name) => import(pathToFileURL(path.resolve("node_modules/three", name)));
const THREE = await load("build/three.module.js");
const { GLTFLoader } = await load("examples/jsm/loaders/GLTFLoader.js");
const { file, times } = JSON.parse(fs.readFileSync(0, "utf8"));
const text = fs.readFileSync(file, "utf8");

const beside = async (uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
const { issues } = await require("gltf-validator").validateString(text, { externalResourceFunction: beside });

// Node has no pictures, and no browser's events.
globalThis.ProgressEvent ??= class {};
const loader = new GLTFLoader().register(() => ({ name: "no pictures", loadTexture: async () => new THREE.Texture() }));
const { scene, animations } = await loader.parseAsync(text, "");
const mesh = scene.getObjectByProperty("isSkinnedMesh", true);

const poses = {};
for (const clip of animations.filter(({ name }) => name in times)) {
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(clip).play();
  poses[clip.name] = times[clip.name].map((time) => {
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const at = (_, n) => mesh.localToWorld(mesh.getVertexPosition(n, new THREE.Vector3())).toArray();
    const joints = Object.fromEntries(mesh.skeleton.bones.map((bone) => [bone.userData.name, bone.matrixWorld.toArray()]));
    return { vertices: Array.from({ length: mesh.geometry.attributes.position.count }, at), joints };
  });
  mixer.stopAllAction();
}
const durations = Object.fromEntries(animations.map((clip) => [clip.name, clip.duration]));
console.log(JSON.stringify({ issues: issues.messages.filter((one) => one.severity < 2), poses, durations }));
