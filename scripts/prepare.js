// npm runs this after it has cloned a git dependency, which holds no build, and after `npm install`.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('dist')) execSync('npm run build', { stdio: 'inherit' });
