import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { formatNumber } from '../../core/format';
import type { JobInfo } from '../../engine/job-info';
import { isActive, methodInfo } from '../methods/setup';
import { engine, useEngine } from '../state/engine';
import { useOpening } from '../state/opening';
import { Readout } from '../viewer/readout';

function describe({ method, state, seconds }: JobInfo): string {
  const { title } = methodInfo(method);
  return state === 'done' ? `${title} done in ${formatNumber(seconds, 2)} s` : `${title} ${state}`;
}

function Activity(): ReactNode {
  const job = useEngine((state) => state.job);
  const { label, progress, cancellable } = useOpening();
  const busy = label !== undefined || isActive(job);
  return (
    <span className="activity">
      <span role="status" aria-label="Activity">
        {label ?? (job && describe(job))}
      </span>
      {busy && <progress aria-label="Progress" value={label ? progress : job?.progress} />}
      {cancellable && (
        <Button className="small" onPress={() => void engine.cancelOpen()}>
          Stop opening
        </Button>
      )}
    </span>
  );
}

export function StatusBar(): ReactNode {
  return (
    <footer className="status-bar">
      <Readout />
      <Activity />
      <span>For research and teaching. Not a certified medical device.</span>
    </footer>
  );
}
