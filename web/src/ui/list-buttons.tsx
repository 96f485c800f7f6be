import { Plus, Trash2 } from "lucide-preact";
import type { JSX } from "preact";

export function AddButton({ text, onClick }: { text: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="button small start" onClick={onClick}>
      <Plus size={15} /> {text}
    </button>
  );
}

export function RemoveButton({
  label,
  onClick,
}: {
  label: string;
  onClick: () => void;
}): JSX.Element {
  return (
    <button type="button" class="icon-button" aria-label={label} onClick={onClick}>
      <Trash2 size={17} />
    </button>
  );
}
