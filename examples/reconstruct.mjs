// node reconstruct.mjs SCAN OUTPUT
import { read, start, write } from 'tomolux';

const [input, output] = process.argv.slice(2);
const [scan] = await read(input);
const tomolux = await start();
try {
  const params = { filter: 'hann' };
  const { outputs, notes } = await tomolux.run('fdk', { scan: scan.data }, { params });
  for (const { text } of [...scan.notes, ...notes]) console.log(text);
  await write(outputs.image, output);
} finally {
  tomolux.close();
}
