import { Fragment, type ReactElement, useMemo } from "react";
import { Dialog } from "../controls/dialog.tsx";
import { Picker } from "../controls/picker.tsx";
import { runTitle, statusOf } from "../controls/run-status.tsx";
import { WaysToRecord } from "../controls/ways-to-record.tsx";
import { currentCommands, useOverlay } from "../state/commands.ts";
import { keyName } from "../state/key-name.ts";
import { useProject } from "../state/project.ts";
import { go } from "../state/route.ts";

const close = (): void => useOverlay.setState({ shown: null });

function Key({ name }: { name: string }): ReactElement {
  return <kbd>{keyName(name)}</kbd>;
}

function Palette(): ReactElement {
  const items = useMemo(() => {
    const commands = currentCommands().map((command) => ({
      ...command,
      hint: command.keys && <Key name={command.keys[0]} />,
    }));
    const runs = (useProject.getState().listing?.runs ?? []).map((run) => ({
      title: `Open ${runTitle(run)}`,
      detail: statusOf(run).text,
      keyword: run.id,
      run: () => go({ screen: "run", run: run.id }),
    }));
    return [...commands, ...runs];
  }, []);
  return <Picker title="Type a command, a state or a run" items={items} onClose={close} />;
}

function Keys(): ReactElement {
  const commands = [...currentCommands(), { title: "Commands", keys: ["Ctrl or ⌘ K"] }];
  return (
    <Dialog title="Keys" wide onClose={close}>
      <dl className="keys dialog-body">
        {commands.map(
          ({ title, keys }) =>
            keys && (
              <Fragment key={title}>
                <dt className="row">
                  {keys.map((name) => (
                    <Key key={name} name={name} />
                  ))}
                </dt>
                <dd>{title}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </Dialog>
  );
}

function HowToRecord(): ReactElement {
  const path = useProject((state) => state.listing?.recordPath);
  return (
    <Dialog title="Record an app" wide onClose={close}>
      <div className="dialog-body">{path && <WaysToRecord path={path} />}</div>
    </Dialog>
  );
}

export function Overlays(): ReactElement | null {
  const shown = useOverlay((state) => state.shown);
  if (shown === null) return null;
  if (shown === "record") return <HowToRecord />;
  return shown === "palette" ? <Palette /> : <Keys />;
}
