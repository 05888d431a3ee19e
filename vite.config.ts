import react from '@vitejs/plugin-react';
import { defineConfig, type Rolldown } from 'vite';

/** The WebAssembly decoders name Node's modules, in branches that a browser never takes. */
const onLog: Rolldown.InputOptions['onLog'] = (level, log, report) => {
  if (!log.message.includes('externalized for browser compatibility')) report(level, log);
};

/** The workbench: a static site that works under any path. */
export default defineConfig({
  base: './',
  plugins: [react()],
  worker: { format: 'es', rolldownOptions: { onLog } },
  build: { outDir: 'dist/web', target: 'es2023', chunkSizeWarningLimit: 2000 },
});
