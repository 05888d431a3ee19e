import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { JobInfo } from '../../engine/job';
import type { Task } from '../../method/method';
import { engine } from '../state/engine';
import { isActive, runTask } from './task-state';

export function JobControls({ task, job }: { task: Task; job?: JobInfo }): ReactNode {
  const paused = job?.state === 'paused';
  const idle = !isActive(job);
  return (
    <div className="buttons">
      <Button className="primary" onPress={() => void runTask(task)}>
        Run
      </Button>
      <Button isDisabled={idle} onPress={() => void engine.command(paused ? 'resume' : 'pause')}>
        {paused ? 'Resume' : 'Pause'}
      </Button>
      <Button isDisabled={idle} onPress={() => void engine.command('step')}>
        Step
      </Button>
      <Button isDisabled={idle} onPress={() => void engine.command('cancel')}>
        Cancel
      </Button>
    </div>
  );
}
