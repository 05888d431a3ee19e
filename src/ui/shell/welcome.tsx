import type { ReactNode } from 'react';
import lesson from '../gallery/thumbnails/lesson-backprojection.webp?no-inline';
import sample from '../gallery/thumbnails/sample-breathing-chest.webp?no-inline';
import { FIRST_SAMPLE } from '../links/address';
import { useEngine } from '../state/engine';
import { DialogButton } from './lazy-parts';

/** The way to the galleries, until something other than the first sample is open. */
export function Welcome(): ReactNode {
  const isNew = useEngine(({ datasets }) =>
    datasets.every(
      ({ origin }) =>
        origin && ('result' in origin || ('sample' in origin && origin.sample === FIRST_SAMPLE)),
    ),
  );
  if (!isNew) return null;
  return (
    <section aria-label="Start here">
      <h2>Start here</h2>
      <div className="welcome">
        <DialogButton dialog="samples" className="">
          <img src={sample} alt="" />
          Try a sample
        </DialogButton>
        <DialogButton dialog="lessons" className="">
          <img src={lesson} alt="" />
          Take a lesson
        </DialogButton>
      </div>
    </section>
  );
}
