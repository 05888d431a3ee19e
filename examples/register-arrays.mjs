// Registers two arrays of the script's own, and prints the shift between them.
import { start } from 'tomolux';

const SIDE = 24;

/**
 * A blurred ball, centred `xMm` to the patient's left.
 * @param {number} xMm
 * @returns {import('tomolux').Image}
 */
function ball(xMm) {
  const data = new Float32Array(SIDE ** 3).map((_, i) => {
    const [x, y, z] = [1, SIDE, SIDE ** 2].map((stride) => (Math.floor(i / stride) % SIDE) - 12);
    return Math.exp(-((x - xMm) ** 2 + y ** 2 + z ** 2) / 20);
  });
  return {
    kind: 'image',
    grid: {
      size: [SIDE, SIDE, SIDE],
      spacingMm: [1, 1, 1],
      originMm: [-12, -12, -12],
      direction: [1, 0, 0, 0, 1, 0, 0, 0, 1],
    },
    data,
  };
}

const tomolux = await start();
try {
  const inputs = { fixed: ball(0), moving: ball(2) };
  const { field } = (await tomolux.run('rigid', inputs, { outputs: ['field'] })).outputs;
  const centre = 12 * (1 + SIDE + SIDE ** 2);
  if (field.kind === 'image') console.log(`Shift: ${field.data[3 * centre].toFixed(1)} mm`);
} finally {
  tomolux.close();
}
