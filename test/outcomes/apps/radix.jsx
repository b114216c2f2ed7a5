import { Accordion, Dialog, DropdownMenu, HoverCard, NavigationMenu, Select, Toast, Tooltip } from "radix-ui";
import { useState } from "react";
import { save } from "./server.js";

const FADES = `@keyframes in { from { opacity: 0 } } @keyframes out { to { opacity: 0 } }
  .fades { background: white } .fades[data-state="open"] { animation: in 200ms } .fades[data-state="closed"] { animation: out 200ms }`;

export default function App() {
  const [isSaved, setSaved] = useState(false);
  return (
    <Toast.Provider>
      <style>{FADES}</style>
      <Tooltip.Provider>
        <Tooltip.Root>
          <Tooltip.Trigger>Sync</Tooltip.Trigger>
          <Tooltip.Content side="right">Runs every hour</Tooltip.Content>
        </Tooltip.Root>
      </Tooltip.Provider>
      <HoverCard.Root>
        <HoverCard.Trigger href="#ada">Ada</HoverCard.Trigger>
        <HoverCard.Content side="right">Harbour master since 1998</HoverCard.Content>
      </HoverCard.Root>
      <NavigationMenu.Root>
        <NavigationMenu.List>
          <NavigationMenu.Item>
            <NavigationMenu.Trigger>Fleet</NavigationMenu.Trigger>
            <NavigationMenu.Content>
              <NavigationMenu.Link href="#ferries">Ferries</NavigationMenu.Link>
            </NavigationMenu.Content>
          </NavigationMenu.Item>
        </NavigationMenu.List>
      </NavigationMenu.Root>
      <Dialog.Root>
        <Dialog.Trigger>Edit berth</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Content className="fades">
            <Dialog.Title>Berth 12</Dialog.Title>
            <Dialog.Description>Changes take effect at once.</Dialog.Description>
            <Dialog.Close onClick={() => save().then(() => setSaved(true))}>Keep</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>More</DropdownMenu.Trigger>
        <DropdownMenu.Content className="fades">
          <DropdownMenu.Item>Archive</DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Root>
      <Select.Root defaultValue="Sloop">
        <Select.Trigger aria-label="Rig">
          <Select.Value />
        </Select.Trigger>
        <Select.Content position="popper" className="fades">
          {["Sloop", "Ketch"].map((rig) => (
            <Select.Item key={rig} value={rig}>
              <Select.ItemText>{rig}</Select.ItemText>
            </Select.Item>
          ))}
        </Select.Content>
      </Select.Root>
      <Accordion.Root type="single" collapsible>
        <Accordion.Item value="fees">
          <Accordion.Trigger>Fees</Accordion.Trigger>
          <Accordion.Content className="fades">Twelve a night</Accordion.Content>
        </Accordion.Item>
      </Accordion.Root>
      <Toast.Root open={isSaved} onOpenChange={setSaved}>
        <Toast.Title>Berth kept</Toast.Title>
      </Toast.Root>
      <Toast.Viewport />
    </Toast.Provider>
  );
}
