// Reconstructs the public eight-coil and radial scans with Tomolux and with BART, and prints how far
// the images differ. It needs `npm run build`, and `bart` on the path.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const DATA = resolve(process.env.TOMOLUX_DATA ?? '../shared/data', 'mri');
const PROGRAM = resolve('dist/cli/tomolux.js');

/** The options of `bart pics` that stand beside each method's defaults. */
const PICS = {
  sense: '-l2 -r0.003 -i20',
  'cs-wavelet': '-l1 -r0.005 -i100 -e',
  'cs-tv': '-R T:7:0:0.005 -i100',
};

const folder = mkdtempSync(join(tmpdir(), 'tomolux-bart-'));
const run = (program, args) => execFileSync(program, args, { cwd: folder, stdio: 'pipe' });
const bart = (line, ...paths) => run('bart', [...line.split(' '), ...paths]);

const floatsOf = (bytes) => new Float32Array(Uint8Array.from(bytes).buffer);

function readNpy(path) {
  const bytes = readFileSync(path);
  return floatsOf(bytes.subarray(10 + bytes.readUInt16LE(8)));
}

function writeCfl(name, extents, pairs) {
  writeFileSync(join(folder, `${name}.hdr`), `# Dimensions\n${extents.join(' ')}\n`);
  writeFileSync(join(folder, `${name}.cfl`), pairs);
}

function magnitudesOf(name) {
  const pairs = floatsOf(readFileSync(join(folder, `${name}.cfl`)));
  return Array.from({ length: pairs.length / 2 }, (_, i) =>
    Math.hypot(pairs[2 * i], pairs[2 * i + 1]),
  );
}

/** The relative RMS difference, where `reference` is above a tenth of its peak. Nothing is rescaled. */
function difference(image, reference) {
  const least = 0.1 * reference.reduce((a, b) => Math.max(a, b));
  const sum = (term) =>
    reference.reduce((total, value, i) => total + (value < least ? 0 : term(value, i) ** 2), 0);
  const share = Math.sqrt(sum((value, i) => image[i] - value) / sum((value) => value));
  return `${(100 * share).toFixed(1)}%`;
}

/** `maps` must exist. */
function compare(title, inputs, picsInputs) {
  const theirs = {};
  for (const [method, options] of Object.entries(PICS)) {
    run(process.execPath, [PROGRAM, 'mri', ...inputs, '--method', method, '-o', 'ours.npy']);
    bart(`pics -S ${options}`, ...picsInputs, 'maps', 'theirs');
    theirs[method] = magnitudesOf('theirs');
    const ours = readNpy(join(folder, 'ours.npy'));
    console.log(`${title}, ${method}: ${difference(ours, theirs[method])}`);
  }
  const own = difference(theirs['cs-wavelet'], theirs['cs-tv']);
  console.log(`${title}, BART's wavelets against its TV: ${own}`);
}

function compareBrain() {
  const kspace = join(DATA, 'brain-8coil-undersampled/kspace');
  bart('ecalib -m1', kspace, 'maps');
  compare('eight-coil brain', [`${kspace}.cfl`], [kspace]);
}

function compareHeart() {
  const [kspace, path] = ['kspace', 'trajectory'].map((name) =>
    join(DATA, `cardiac-radial/${name}.npy`),
  );
  const cycles = readNpy(path);
  const positions = new Float32Array(3 * cycles.length);
  cycles.forEach((k, i) => (positions[6 * (i >> 1) + 2 * (i % 2)] = 256 * k));
  writeCfl('spokes', [1, 256, 25, 12], readNpy(kspace));
  writeCfl('path', [3, 256, 25], positions);
  bart('nufft -i -t -d24:24:1 path spokes coarse');
  bart('fft -u 7 coarse centre');
  bart('resize -c 0 256 1 256 centre padded');
  bart('ecalib -m1 -c0 -r16 padded maps');
  compare('radial heart', [kspace, '--trajectory', path], ['-t', 'path', 'spokes']);
}

try {
  compareBrain();
  compareHeart();
} finally {
  rmSync(folder, { recursive: true });
}
