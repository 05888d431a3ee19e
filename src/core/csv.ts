export type CsvCell = string | number | undefined;

/** A spreadsheet runs text that starts like this, even after spaces and inside quotes. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

function formatCell(cell: CsvCell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * A table as RFC 4180 text. Give numbers as numbers: text that a spreadsheet would take for a
 * formula gets an apostrophe in front. A missing or non-finite number is an empty cell.
 */
export function formatCsv(rows: readonly (readonly CsvCell[])[]): string {
  return rows.map((row) => `${row.map(formatCell).join(',')}\r\n`).join('');
}
