// The parts of the page that the first picture does not need.

import { lazy, Suspense, useState, type ComponentType, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { showError } from '../state/messages';

/** A component whose code is fetched when it is first shown. */
function later<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const failed = (error: unknown): ComponentType<Props> => {
    showError(error);
    return () => null;
  };
  const Part = lazy(async () => ({ default: await load().catch(failed) }));
  return (props) => (
    <Suspense>
      <Part {...props} />
    </Suspense>
  );
}

export const LessonPanel = later(async () => (await import('../lessons/lesson-panel')).LessonPanel);
export const LessonCells = later(async () => (await import('../lessons/lesson-panel')).LessonCells);

const DIALOGS = {
  samples: later(async () => (await import('../gallery/gallery')).SampleGallery),
  lessons: later(async () => (await import('../gallery/gallery')).LessonGallery),
  link: later(async () => (await import('../links/link-dialog')).LinkDialog),
};

interface DialogButtonProps {
  dialog: keyof typeof DIALOGS;
  className?: string;
  children: ReactNode;
}

export function DialogButton({
  dialog,
  className = 'quiet',
  children,
}: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const Dialog = DIALOGS[dialog];
  return (
    <>
      <Button className={className} onPress={() => setOpen(true)}>
        {children}
      </Button>
      {open && <Dialog onClose={() => setOpen(false)} />}
    </>
  );
}
