import { useEffect, useState } from 'react';
import { attempt } from '../state/messages';

/** Returns a queue that runs one task at a time, and drops all that wait but the newest. */
export function latestOnly(): (task: () => Promise<unknown>) => void {
  let waiting: (() => Promise<unknown>) | undefined;
  let running = false;
  async function drain(): Promise<void> {
    running = true;
    while (waiting) {
      const task = waiting;
      waiting = undefined;
      await attempt(task);
    }
    running = false;
  }
  return (task) => {
    waiting = task;
    if (!running) void drain();
  };
}

/** The latest answer of `ask`, which is asked again whenever it is a new function. */
export function useAnswer<Answer>(ask: () => Promise<Answer>): Answer | undefined {
  const [enqueue] = useState(latestOnly);
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => enqueue(async () => setAnswer(await ask())), [enqueue, ask]);
  return answer;
}
