import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/** The workbench: a static site that works under any path. */
export default defineConfig({
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  build: { outDir: 'dist/web', target: 'es2023', chunkSizeWarningLimit: 2000 },
});
