import type { ReactNode } from 'react';
import './shell.css';

export function Unsupported({ reason }: { reason: string }): ReactNode {
  return (
    <main className="unsupported">
      <h1>Tomolux needs WebGPU</h1>
      <p role="alert">{reason}</p>
      <p>These browsers have it:</p>
      <ul>
        <li>Chrome and Edge, on Windows, macOS, ChromeOS and Android</li>
        <li>Safari 26 or later</li>
        <li>Firefox 141 or later, on Windows</li>
        <li>
          Chrome on Linux, where some GPUs need <code>chrome://flags/#enable-unsafe-webgpu</code>
        </li>
      </ul>
      <p>
        Hardware acceleration must be on in the browser’s settings, and the page must come from{' '}
        <code>https://</code> or <code>localhost</code>.
      </p>
      <p className="help">For research and teaching. Not a certified medical device.</p>
    </main>
  );
}
