import { readImageNode } from '@itk-wasm/image-io';
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** An image as ITK reads it. itk-wasm drops the end of a small `.nii.gz`, even its own, so zlib unpacks those. */
export function readWithItk(path) {
  if (!path.endsWith('.gz')) return readImageNode(path);
  const unpacked = path.replace(/\.nii\.gz$/, '-unpacked.nii');
  writeFileSync(unpacked, gunzipSync(readFileSync(path)));
  return readImageNode(unpacked);
}
