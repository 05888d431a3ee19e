import type { ReactNode } from 'react';
import { Button, FileTrigger } from 'react-aria-components';
import { openFiles } from '../state/opening';
import { pickedFiles } from './dropped-files';

function open(files: FileList | null): void {
  if (files?.length) void openFiles(pickedFiles(files));
}

export function OpenButtons(): ReactNode {
  return (
    <>
      <FileTrigger allowsMultiple onSelect={open}>
        <Button className="quiet">Open files</Button>
      </FileTrigger>
      <FileTrigger acceptDirectory onSelect={open}>
        <Button className="quiet">Open folder</Button>
      </FileTrigger>
    </>
  );
}
