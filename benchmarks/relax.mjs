// Bone heat by successive over-relaxation, the baseline for bench_characters.py.
// Arguments: a file of int16 pixels (-2 outside, -1 free, else a bone's source), its width, the bones, a file for the
// fields, and which sweep to use. The picture's border must be outside.
import fs from "node:fs";

const [source, width, bones] = [process.argv[2], +process.argv[3], +process.argv[4]];
const owners = new Int16Array(new Uint8Array(fs.readFileSync(source)).buffer);
const fields = new Float64Array(owners.length * bones);
const start = performance.now();
const free = Int32Array.from(owners.keys()).filter((at) => owners[at] === -1);
const share = Float64Array.from(free, (at) => 1 / [-width, -1, 1, width].filter((step) => owners[at + step] > -2).length);
const omega = 2 / (1 + Math.PI / Math.max(width, owners.length / width));

// Row by row, asking of each neighbour whether it is in the domain.
function plain(field) {
  let most = 0;
  for (let at = 0; at < owners.length; at++) {
    if (owners[at] !== -1) continue;
    let sum = 0, count = 0;
    if (owners[at - width] > -2) (sum += field[at - width]), count++;
    if (owners[at - 1] > -2) (sum += field[at - 1]), count++;
    if (owners[at + 1] > -2) (sum += field[at + 1]), count++;
    if (owners[at + width] > -2) (sum += field[at + width]), count++;
    const change = omega * (sum / count - field[at]);
    field[at] += change;
    most = Math.max(most, Math.abs(change));
  }
  return most;
}

// The same steps, with the free pixels and their neighbours counted ahead.
function tuned(field) {
  let most = 0;
  for (let n = 0; n < free.length; n++) {
    const at = free[n];
    const change = omega * ((field[at - width] + field[at - 1] + field[at + 1] + field[at + width]) * share[n] - field[at]);
    field[at] += change;
    most = Math.max(most, Math.abs(change));
  }
  return most;
}

const sweep = { plain, tuned }[process.argv[6]];
for (let bone = 0; bone < bones; bone++) {
  const field = fields.subarray(bone * owners.length, (bone + 1) * owners.length);
  owners.forEach((owner, at) => (field[at] = owner === bone));
  for (let sweeps = 0; sweep(field) >= 1e-7; sweeps++) if (sweeps === 20000) throw new Error("it did not settle");
}
console.log((performance.now() - start) / 1000);
fs.writeFileSync(process.argv[5], fields);
