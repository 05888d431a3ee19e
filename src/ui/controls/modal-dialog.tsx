import type { ReactNode } from 'react';
import { Dialog, Heading, Modal } from 'react-aria-components';

interface ModalDialogProps {
  title: string;
  onClose(): void;
  children: ReactNode;
}

export function ModalDialog({ title, onClose, children }: ModalDialogProps): ReactNode {
  return (
    <Modal isOpen isDismissable onOpenChange={onClose}>
      <Dialog>
        <Heading slot="title">{title}</Heading>
        {children}
      </Dialog>
    </Modal>
  );
}
