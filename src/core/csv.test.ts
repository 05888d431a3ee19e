import { expect, test } from 'vitest';
import { formatCsv } from './csv';

test('numbers stay numbers, and separators in text are quoted', () => {
  const rows = [
    ['a,b', 'say "x"', 'two\nlines', 'a;=1'],
    [-1.5, NaN, undefined, 0],
  ];
  expect(formatCsv(rows)).toBe('"a,b","say ""x""","two\nlines","a;=1"\r\n-1.5,,,0\r\n');
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '  =1'])('%j stays text', (text) => {
  expect(formatCsv([[text]])).toBe(`'${text}\r\n`);
});
