import react from '@vitejs/plugin-react';
import { createLogger, defineConfig } from 'vite';

// The WebAssembly decoders name Node's modules, in branches that a browser never takes.
const logger = createLogger();
const warn = logger.warn;
logger.warn = (message, options) => {
  if (!message.includes('externalized for browser compatibility')) warn(message, options);
};

/** The workbench: a static site that works under any path. */
export default defineConfig({
  base: './',
  plugins: [react()],
  customLogger: logger,
  worker: { format: 'es' },
  build: {
    outDir: 'dist/web',
    target: 'es2023',
    chunkSizeWarningLimit: 5000,
    reportCompressedSize: false,
  },
});
