import { useEffect, useState, type ReactNode } from 'react';
import { formatNumber } from '../../core/format';
import { engine, useDataset } from '../state/engine';
import { useScene } from './view-state';

/** The position of the crosshair, and the value there. */
export function Readout(): ReactNode {
  const pointMm = useScene((scene) => scene.crosshairMm);
  const dataset = useDataset(useScene((scene) => scene.layer?.dataset));
  const [value, setValue] = useState<number>();

  useEffect(() => {
    if (dataset) void engine.valueAt(dataset.id, pointMm).then(setValue);
  }, [dataset, pointMm]);

  if (!dataset) return null;
  return (
    <span>
      {pointMm.map((mm) => mm.toFixed(1)).join(', ')} mm
      {value !== undefined && ` · ${formatNumber(value)} ${dataset.image?.unit ?? ''}`}
    </span>
  );
}
