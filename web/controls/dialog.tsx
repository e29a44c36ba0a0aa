import { X } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";

interface DialogProps {
  title: string;
  /** Leaves out the heading, for a dialog that is one input. */
  bare?: boolean;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, bare, wide, onClose, children }: DialogProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("textarea, input")?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? "dialog wide" : "dialog"}
      aria-label={title}
      onClose={onClose}
      onPointerDown={({ target }) => bare && target === dialog.current && onClose()}
    >
      {!bare && (
        <header className="row">
          <h2 className="grow clip">{title}</h2>
          <button type="button" className="copy" aria-label="Close" onClick={onClose}>
            <X size={16} />
          </button>
        </header>
      )}
      {children}
    </dialog>
  );
}
