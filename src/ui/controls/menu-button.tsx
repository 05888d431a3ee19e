import type { ReactNode } from 'react';
import { Button, Menu, MenuItem, MenuTrigger, Popover, Text } from 'react-aria-components';

export interface MenuEntry {
  title: string;
  detail?: string;
  onAction(): void;
}

export function MenuButton({
  label,
  items,
  className = 'quiet',
}: {
  label: string;
  items: MenuEntry[];
  className?: string;
}): ReactNode {
  return (
    <MenuTrigger>
      <Button className={className} isDisabled={items.length === 0}>
        {label}
      </Button>
      <Popover className="popover">
        <Menu>
          {items.map(({ title, detail, onAction }, index) => (
            <MenuItem key={index} textValue={title} onAction={onAction}>
              <Text slot="label">{title}</Text>
              {detail && <Text slot="description">{detail}</Text>}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
