// Reconstructs the scan that the user picks, and offers the volume as a file.
import { encode, read, start } from 'tomolux/web';

const [picker] = document.getElementsByTagName('input');
const [output] = document.getElementsByTagName('output');
const starting = start();

async function reconstruct() {
  const [scan] = await read(picker.files ?? []);
  const tomolux = await starting;
  const { outputs } = await tomolux.run(
    'fdk',
    { scan: scan.data },
    { onProgress: (share) => (output.value = `${Math.round(100 * share)}%`) },
  );
  const [file] = (await encode(outputs.image, 'volume.nii')).files;
  const link = { href: URL.createObjectURL(file), download: file.name, textContent: file.name };
  output.replaceChildren(Object.assign(document.createElement('a'), link));
}

picker.onchange = () => reconstruct().catch((error) => (output.value = error.message));
