import { createRoot } from 'react-dom/client';
import { keepSiteOffline } from './offline';
import { followAddress } from './links/address';
import { connect } from './state/recovery';
import { Unsupported } from './shell/unsupported';
import { Workbench } from './shell/workbench';
import { resumeKeptWork } from './workspace/kept-work';
import './theme.css';

const root = createRoot(document.getElementById('root') as HTMLElement);
const failure = await connect();
if (failure) {
  root.render(<Unsupported reason={failure} />);
} else {
  await resumeKeptWork();
  root.render(<Workbench />);
  addEventListener('hashchange', () => void followAddress());
  await followAddress();
  await keepSiteOffline();
}
