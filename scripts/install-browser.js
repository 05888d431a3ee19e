// Installs a Chromium when there is none. The tests drive it, and borrow its software GPU for Node.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { runnerImport } from 'vite';

const { module } = await runnerImport('./src/cli/chromium.ts', { configFile: false });

if (!module.findChromium()) {
  const mayUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  execSync(
    mayUseApt
      ? 'apt-get update -qq && apt-get install -y -qq chromium'
      : 'npx playwright install chromium',
    { stdio: 'inherit' },
  );
}
