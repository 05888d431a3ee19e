import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { formatCsv, type CsvCell } from '../../core/csv';
import { formatNumber } from '../../core/format';
import { download } from '../files/download';

export type Rows = readonly (readonly CsvCell[])[];

const show = (cell: CsvCell): string =>
  typeof cell === 'string' ? cell : Number.isFinite(cell) ? formatNumber(cell as number, 3) : '–';

/** A table whose first row and first column are its headings. */
export function Table({ label, rows: [head, ...body] }: { label: string; rows: Rows }): ReactNode {
  return (
    <table className="figures" aria-label={label}>
      <thead>
        <tr>
          {head.map((cell, column) => (
            <th key={column} scope="col">
              {show(cell)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {body.map(([name, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{show(name)}</th>
            {cells.map((cell, column) => (
              <td key={column}>{show(cell)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function CsvButton({
  name,
  rows,
  children,
}: {
  name: string;
  rows: Rows;
  children: ReactNode;
}): ReactNode {
  return (
    <Button onPress={() => download(new Blob([formatCsv(rows)]), `${name}.csv`)}>{children}</Button>
  );
}
