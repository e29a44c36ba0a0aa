import { type ReactElement, type ReactNode, useState } from "react";
import { type Problem, problemOf } from "../../shared/values/error.ts";
import { ProblemText } from "./sentence.tsx";

interface FormProps {
  action: string;
  /** What it throws is shown, and the form stays as it was filled in. */
  onSubmit(): Promise<void>;
  children: ReactNode;
  footer?: ReactNode;
}

export function Form({ action, onSubmit, children, footer }: FormProps): ReactElement {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  return (
    <form
      className="stack dialog-body"
      onSubmit={(event) => {
        event.preventDefault();
        if (state.busy) return;
        setState({ busy: true });
        onSubmit().then(
          () => setState({ busy: false }),
          (error) => setState({ busy: false, problem: problemOf(error) }),
        );
      }}
    >
      {children}
      {state.problem && (
        <p className="card" data-tone="bad" role="alert">
          <ProblemText problem={state.problem} />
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
