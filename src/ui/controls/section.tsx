import { useState, type ReactNode } from 'react';

/** A part of a panel that is folded away, and costs nothing, until it is opened. */
export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && children}
    </details>
  );
}
