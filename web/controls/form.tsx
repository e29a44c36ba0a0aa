import { type ReactElement, type ReactNode, useState } from "react";
import { messageOf } from "../../shared/values/error.ts";

interface FormProps {
  action: string;
  /** What it throws is shown, and the form stays as it was filled in. */
  onSubmit(): Promise<void>;
  children: ReactNode;
  footer?: ReactNode;
}

export function Form({ action, onSubmit, children, footer }: FormProps): ReactElement {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return (
    <form
      className="stack dialog-body"
      onSubmit={(event) => {
        event.preventDefault();
        if (state.busy) return;
        setState({ busy: true });
        onSubmit().then(
          () => setState({ busy: false }),
          (error) => setState({ busy: false, error: messageOf(error) }),
        );
      }}
    >
      {children}
      {state.error && (
        <p className="card" data-tone="bad" role="alert">
          {state.error}
        </p>
      )}
      <div className="row">
        <span className="grow">{footer}</span>
        <button type="submit" className="button primary" disabled={state.busy}>
          {action}
        </button>
      </div>
    </form>
  );
}
