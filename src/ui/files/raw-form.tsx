import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { SampleType } from '../../core/samples';
import { vec3, type Vec3 } from '../../core/vec';
import { rawByteLength } from '../../io/formats/raw';
import type { Question, RawLayout } from '../../io/question';
import { NumberControl } from '../controls/number-control';
import { ChoiceControl, ToggleControl } from '../controls/simple-controls';
import { RawPreview } from './raw-preview';

const TYPES: Record<SampleType, string> = {
  uint8: '8-bit unsigned',
  int8: '8-bit signed',
  uint16: '16-bit unsigned',
  int16: '16-bit signed',
  uint32: '32-bit unsigned',
  int32: '32-bit signed',
  float32: '32-bit float',
  float64: '64-bit float',
};

const AXES = [
  { count: 'Columns', step: 'Column width', help: 'x runs fastest in the file.' },
  { count: 'Rows', step: 'Row height', help: 'y runs next.' },
  { count: 'Slices', step: 'Slice gap', help: 'z runs slowest.' },
];

const replaced = (values: Vec3, axis: number, value: number): Vec3 =>
  vec3((i) => (i === axis ? value : values[i]));

function verdict(spareBytes: number): string {
  if (spareBytes === 0) return 'This fits the file exactly.';
  const count = Math.abs(spareBytes).toLocaleString('en');
  return spareBytes > 0
    ? `The file has ${count} bytes more.`
    : `The file is ${count} bytes too short.`;
}

interface RawFormProps {
  question: Question<'raw'>;
  onAnswer(layout: RawLayout): void;
}

/** Asks how the voxels of a file with no header are laid out, and shows what that gives. */
export function RawForm({ question: { blob, guess }, onAnswer }: RawFormProps): ReactNode {
  const [layout, setLayout] = useState(guess);
  const change = (changes: Partial<RawLayout>): void => setLayout({ ...layout, ...changes });
  const { size, spacingMm, type, bigEndian, headerBytes } = layout;
  const spareBytes = blob.size - rawByteLength(layout);

  return (
    <>
      <div className="raw-form">
        <div>
          {AXES.map(({ count, help }, axis) => (
            <NumberControl
              key={axis}
              {...{ label: count, unit: 'voxels', help, value: size[axis] }}
              onChange={(value) =>
                change({ size: replaced(size, axis, Math.max(1, Math.round(value))) })
              }
            />
          ))}
          <ChoiceControl
            label="Number type"
            help="How one voxel is stored."
            {...{ options: TYPES, value: type }}
            onChange={(value) => change({ type: value })}
          />
          <ToggleControl
            label="Big-endian"
            help="The high byte comes first. Try it if the picture is noise."
            value={bigEndian}
            onChange={(value) => change({ bigEndian: value })}
          />
          <NumberControl
            {...{
              label: 'Header',
              unit: 'bytes',
              help: 'Skipped at the start.',
              value: headerBytes,
            }}
            onChange={(value) => change({ headerBytes: Math.max(0, Math.round(value)) })}
          />
        </div>
        <div>
          <RawPreview {...{ blob, layout }} />
          {AXES.map(({ step }, axis) => (
            <NumberControl
              key={axis}
              {...{
                label: step,
                unit: 'mm',
                help: 'From centre to centre.',
                value: spacingMm[axis],
              }}
              onChange={(value) =>
                value > 0 && change({ spacingMm: replaced(spacingMm, axis, value) })
              }
            />
          ))}
        </div>
      </div>
      <p role="status" className={spareBytes === 0 ? 'help' : 'misfit'}>
        {verdict(spareBytes)}
      </p>
      <Button className="primary" isDisabled={spareBytes < 0} onPress={() => onAnswer(layout)}>
        Open
      </Button>
    </>
  );
}
