import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { dismissError, useMessages } from '../state/messages';

export function ErrorBanner(): ReactNode {
  const { error } = useMessages();
  if (!error) return null;
  return (
    <div className="error-banner" role="alert">
      <span>{error}</span>
      <Button onPress={dismissError}>Dismiss</Button>
    </div>
  );
}
