import { createRoot } from 'react-dom/client';
import { keepSiteOffline } from './offline';
import { useEngine } from './state/engine';
import { openSample } from './state/opening';
import { connect } from './state/recovery';
import { Unsupported } from './shell/unsupported';
import { Workbench } from './shell/workbench';
import { resumeKeptWork } from './workspace/kept-work';
import './theme.css';

/** The sample that the address names, or the head phantom if there is nothing else to show. */
async function openFirstSample(): Promise<void> {
  const { datasets } = useEngine.getState();
  const named = new URLSearchParams(location.hash.slice(1)).get('sample');
  const sample = named ?? (datasets.length === 0 ? 'head-scan' : 'none');
  const isOpen = datasets.some(
    ({ origin }) => origin && 'sample' in origin && origin.sample === sample,
  );
  if (sample !== 'none' && !isOpen) await openSample(sample);
}

const root = createRoot(document.getElementById('root') as HTMLElement);
const failure = await connect();
if (failure) {
  root.render(<Unsupported reason={failure} />);
} else {
  await resumeKeptWork();
  root.render(<Workbench />);
  await openFirstSample();
  await keepSiteOffline();
}
