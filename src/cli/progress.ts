import type { Note } from '../core/note';

const BAR_WIDTH = 30;
const CLEAR_LINE = '\r\x1b[K';

/** Shows progress on standard error: a bar on a terminal, and a line for each quarter elsewhere. */
export function progressReporter(label: string): (share: number) => void {
  const { stderr } = process;
  let shown = 0;
  return (share) => {
    const percent = stderr.isTTY ? Math.floor(share * 100) : 25 * Math.floor(share * 4);
    if (percent <= shown) return;
    shown = percent;
    const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    const end = percent === 100 ? '\n' : '';
    stderr.write(
      stderr.isTTY ? `${CLEAR_LINE}${label} ${bar} ${percent}%${end}` : `${label} ${percent}%\n`,
    );
  };
}

/** Writes a line to standard error. Control characters, which may come from a file, are disarmed. */
export function printLine(text: string): void {
  const plain = text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${plain}\n`);
}

export function printNote({ level, text }: Note): void {
  printLine(level === 'warning' ? `Warning: ${text}` : text);
}
