import type { ReactNode } from 'react';
import { clamp } from '../../core/vec';
import type { FieldText } from '../controls/field';
import { NumberControl } from '../controls/number-control';

interface ShareControlProps extends FieldText {
  value: number;
  onChange(value: number): void;
}

/** A share from 0 to 1, shown in percent. */
export function ShareControl({ value, onChange, ...text }: ShareControlProps): ReactNode {
  return (
    <NumberControl
      {...text}
      unit="%"
      value={Math.round(100 * value)}
      range={{ min: 0, max: 100, integer: true }}
      onChange={(percent) => onChange(clamp(percent / 100, 0, 1))}
    />
  );
}
