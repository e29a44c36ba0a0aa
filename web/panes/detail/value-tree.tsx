import { ChevronDown, ChevronRight } from "lucide-react";
import { type CSSProperties, memo, type ReactElement } from "react";
import { formatPath, type Path } from "../../../shared/values/entries.ts";
import { plural } from "../../../shared/values/preview.ts";
import { CHILDREN_AT_ONCE, pathKey, type ValueNode } from "../../../shared/values/tree.ts";
import { CopyButton } from "../../controls/copy.tsx";
import { Section } from "../../controls/section.tsx";
import { can } from "../../state/abilities.ts";
import { jump } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { queries } from "../../state/worker/queries.ts";
import { ActorButton } from "../actors/actor-link.tsx";

interface NodeProps {
  session: RunSession;
  node: ValueNode;
  /** From the root's name down to this node. */
  path: Path;
  seq: number;
}

const TONES: Record<string, string> = {
  string: "good",
  number: "first",
  container: "muted",
  cycle: "muted",
  stub: "muted",
};

function textAt(session: RunSession, path: Path): Promise<string> {
  const { run, machine, seq } = session.store.getState().moment ?? session.playhead;
  return queries.valueText({ run, machine, seq, path });
}

function LastChange({ seq }: { seq: number }): ReactElement {
  if (seq < 0) return <span className="tree-blame muted">initial</span>;
  return (
    <button
      type="button"
      className="tree-blame link"
      title="The row that last changed it"
      onClick={() => jump({ at: seq })}
    >
      row {seq}
    </button>
  );
}

interface TreeLineProps extends Pick<ValueNode, "preview" | "type" | "setAt" | "actor"> {
  session: RunSession;
  id: string;
  /** Undefined for a value that has nothing inside. */
  open: boolean | undefined;
  changed: boolean;
}

/** Takes only plain props, so that a step redraws just the lines that it changed. */
const TreeLine = memo(function TreeLine({
  session,
  id,
  preview,
  type,
  setAt,
  actor,
  open,
  changed,
}: TreeLineProps): ReactElement {
  const path: Path = JSON.parse(id);
  const name = String(path.at(-1));
  const Arrow = open ? ChevronDown : ChevronRight;
  return (
    <div className="tree-line" data-changed={changed || undefined}>
      {open === undefined ? (
        <span className="tree-key clip" title={name}>
          {name}
        </span>
      ) : (
        <button
          type="button"
          className="tree-key clip"
          aria-expanded={open}
          onClick={() => session.open(id, open ? 0 : CHILDREN_AT_ONCE)}
        >
          <Arrow size={12} className="muted" />
          {name}
        </button>
      )}
      <span className={`tree-value ${TONES[type] ?? ""}`}>
        {actor === undefined ? preview : <ActorButton address={actor}>{preview}</ActorButton>}
      </span>
      {setAt !== undefined && <LastChange seq={setAt} />}
      <CopyButton what={formatPath(path)} text={() => textAt(session, path)} />
    </div>
  );
});

/** Stands for the children that a value has beyond those shown. */
function Rest({ session, node, path }: Omit<NodeProps, "seq">): ReactElement {
  const asked = useSession(session, ({ opened }) => Math.max(opened[pathKey(path)] ?? 0, CHILDREN_AT_ONCE));
  const isText = node.type === "string";
  if (!can.replay) {
    const rest = isText
      ? "the rest of this text"
      : plural(node.size - (node.children?.length ?? 0), "more entry", "more entries");
    return (
      <span className="tree-cut warn">… Cut here: this page doesn't show {rest}. Copy the value to get all of it.</span>
    );
  }
  return (
    <button type="button" className="link" onClick={() => session.open(pathKey(path), asked + CHILDREN_AT_ONCE)}>
      show more{!isText && ` of ${node.size.toLocaleString("en-US")}`}
    </button>
  );
}

function Children({ session, node, path, seq }: NodeProps): ReactElement {
  const opened = useSession(session, (state) => state.opened);
  const { children = [], size } = node;
  const more = children.length < size && <Rest session={session} node={node} path={path} />;
  if (node.type === "string") {
    return (
      <p className="code-block">
        {children.map(({ preview }) => preview).join("")} {more}
      </p>
    );
  }
  const keyWidth = `${Math.max(2, ...children.map(({ key }) => String(key).length))}ch`;
  return (
    <ul style={{ "--key-width": keyWidth } as CSSProperties}>
      {children.map((child) => {
        const inner = [...path, child.key];
        const open = child.size > 0 ? opened[pathKey(inner)] > 0 : undefined;
        const { preview, type, setAt, actor } = child;
        return (
          <li key={child.key}>
            <TreeLine
              {...{ session, preview, type, setAt, actor, open }}
              id={pathKey(inner)}
              changed={setAt === seq && seq >= 0}
            />
            {open && <Children session={session} node={child} path={inner} seq={seq} />}
          </li>
        );
      })}
      {more && <li>{more}</li>}
    </ul>
  );
}

export function ValueTree({ title, session, node, seq }: Omit<NodeProps, "path"> & { title: string }): ReactElement {
  const path = [node.key];
  return (
    <Section title={title} action={<CopyButton what={`the ${node.key}`} text={() => textAt(session, path)} />}>
      <div className="tree mono">
        {node.children ? (
          <Children {...{ session, node, path, seq }} />
        ) : (
          <span className={TONES[node.type]}>{node.preview}</span>
        )}
      </div>
    </Section>
  );
}
