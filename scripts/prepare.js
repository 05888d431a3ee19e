// npm runs this after it has cloned a git dependency, which holds no build, and after `npm install`.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';

// npm gives such a clone no build tools, and links it over the folder that it is installing into.
if (process.env.npm_config_global === 'true' && basename(process.cwd()).startsWith('git-clone')) {
  console.error(
    'npm cannot build a git package for a global install. ' +
      'Run "npm pack GIT-URL", and then "npm install -g" on the file that it writes.',
  );
  process.exit(1);
}
if (!existsSync('dist')) execSync('npm run build', { stdio: 'inherit' });
