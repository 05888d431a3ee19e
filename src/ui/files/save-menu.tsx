import { useEffect, useState, type ReactNode } from 'react';
import type { SaveFormat } from '../../engine/api/files';
import { MenuButton } from '../controls/menu-button';
import { editsApplied } from '../state/edits';
import { engine, useDataset } from '../state/engine';
import { attempt } from '../state/messages';
import { useSelection } from '../state/selection';
import { download, fileStem } from './download';

/** Saves the selected dataset. */
export function SaveMenu(): ReactNode {
  const dataset = useDataset(useSelection((selection) => selection.dataset));
  const [formats, setFormats] = useState<SaveFormat[]>([]);
  const id = dataset?.id;

  useEffect(() => {
    if (id) void attempt(async () => setFormats(await engine.saveFormats(id)));
  }, [id]);

  async function save(extension: string): Promise<void> {
    if (!dataset) return;
    await editsApplied();
    const files = await engine.save(dataset.id, fileStem(dataset.name) + extension);
    for (const { blob, path } of files) download(blob, path);
  }

  const items = formats.map(({ title, extension }) => ({
    title,
    detail: extension,
    onAction: () => void attempt(() => save(extension)),
  }));
  return <MenuButton label="Save" items={dataset ? items : []} />;
}
