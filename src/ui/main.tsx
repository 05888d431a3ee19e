import { createRoot } from 'react-dom/client';
import { connect } from './state/engine';
import { openSample } from './state/opening';
import { Unsupported } from './shell/unsupported';
import { Workbench } from './shell/workbench';
import './theme.css';

const root = createRoot(document.getElementById('root') as HTMLElement);
const failure = await connect();
if (failure) {
  root.render(<Unsupported reason={failure} />);
} else {
  root.render(<Workbench />);
  const sample = new URLSearchParams(location.hash.slice(1)).get('sample') ?? 'head-scan';
  if (sample !== 'none') await openSample(sample);
}
