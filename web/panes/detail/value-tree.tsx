import { ChevronDown, ChevronRight } from "lucide-react";
import { type CSSProperties, memo, type ReactElement } from "react";
import type { ValueAddress } from "../../../shared/queries/page/row-queries.ts";
import { formatPath, type Path } from "../../../shared/values/entries.ts";
import { plural } from "../../../shared/values/preview.ts";
import { CHILDREN_AT_ONCE, pathKey, type ValueNode } from "../../../shared/values/tree.ts";
import { withMarkedEdges } from "../../../shared/values/visible-text.ts";
import { CopyButton } from "../../controls/copy.tsx";
import { numbered } from "../../controls/numbered.ts";
import { Section } from "../../controls/section.tsx";
import { can } from "../../state/abilities.ts";
import { jump } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { queries } from "../../state/worker/queries.ts";
import { ActorButton } from "../actors/actor-link.tsx";
import { OpenWide } from "../values/wide-value.tsx";

interface ValueProps {
  session: RunSession;
  /** From the root's name down to this value. */
  path: Path;
}

interface NodeProps extends ValueProps {
  node: ValueNode;
  seq: number;
}

const TONES: Record<string, string> = {
  string: "good",
  number: "first",
  container: "muted",
  cycle: "muted",
  stub: "muted",
};

function addressOf(session: RunSession, path: Path): ValueAddress {
  const { run, machine, seq } = session.store.getState().moment ?? session.playhead;
  return { run, machine, seq, path };
}

function Wide({ session, path, children }: ValueProps & { children?: string }): ReactElement {
  return (
    <OpenWide what={formatPath(path)} subject={() => ({ values: [addressOf(session, path)] })}>
      {children}
    </OpenWide>
  );
}

function ValueActions({ session, path }: ValueProps): ReactElement {
  const what = path.length === 1 ? `the ${path[0]}` : formatPath(path);
  return (
    <span className="value-actions">
      <Wide session={session} path={path} />
      <CopyButton what={what} text={() => queries.valueText(addressOf(session, path))} />
    </span>
  );
}

/** The start of a string that needs more than a line. */
function Prose({ session, path, text, omitted }: ValueProps & NonNullable<ValueNode["prose"]>): ReactElement {
  return (
    <div className="prose">
      {withMarkedEdges(omitted > 0 ? `${text}…` : text)}
      {omitted > 0 && <Wide {...{ session, path }}>{`Show all, with ${plural(omitted, "more character")}`}</Wide>}
    </div>
  );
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

interface TreeLineProps extends Pick<ValueNode, "preview" | "setAt" | "actor"> {
  session: RunSession;
  id: string;
  tone: string | undefined;
  /** Undefined for a value that has nothing inside. */
  open: boolean | undefined;
  changed: boolean;
}

/** Takes only plain props, so that a step redraws just the lines that it changed. */
const TreeLine = memo(function TreeLine({
  session,
  id,
  preview,
  tone,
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
      <span className={`tree-value ${tone ?? ""}`}>
        {actor === undefined ? preview : <ActorButton address={actor}>{preview}</ActorButton>}
      </span>
      {setAt !== undefined && <LastChange seq={setAt} />}
      <ValueActions session={session} path={path} />
    </div>
  );
});

/** Stands for the children that a value has beyond those shown. */
function Rest({ session, node, path }: Omit<NodeProps, "seq">): ReactElement {
  const asked = useSession(session, ({ opened }) => Math.max(opened[pathKey(path)] ?? 0, CHILDREN_AT_ONCE));
  if (!can.replay) {
    const rest = plural(node.size - (node.children?.length ?? 0), "more entry", "more entries");
    return (
      <span className="tree-cut warn">
        … Cut here: this page doesn't show {rest}. Open the value wide to see all of it.
      </span>
    );
  }
  return (
    <button type="button" className="link" onClick={() => session.open(pathKey(path), asked + CHILDREN_AT_ONCE)}>
      show more of {node.size.toLocaleString("en-US")}
    </button>
  );
}

function Children({ session, node, path, seq }: NodeProps): ReactElement {
  const opened = useSession(session, (state) => state.opened);
  const { children = [], size } = node;
  const more = children.length < size && <Rest session={session} node={node} path={path} />;
  const keyWidth = `${Math.max(2, ...children.map(({ key }) => String(key).length))}ch`;
  return (
    <ul style={{ "--key-width": keyWidth } as CSSProperties}>
      {numbered(children).map(({ item: child, key }) => {
        const inner = [...path, child.key];
        const open = child.size > 0 ? opened[pathKey(inner)] > 0 : undefined;
        const { preview, setAt, actor, prose } = child;
        return (
          <li key={key}>
            <TreeLine
              {...{ session, preview, setAt, actor, open }}
              tone={prose ? "muted" : TONES[child.type]}
              id={pathKey(inner)}
              changed={setAt === seq && seq >= 0}
            />
            {prose && <Prose session={session} path={inner} {...prose} />}
            {open && <Children session={session} node={child} path={inner} seq={seq} />}
          </li>
        );
      })}
      {more && <li>{more}</li>}
    </ul>
  );
}

type ValueTreeProps = Omit<NodeProps, "path"> & { title: string; path?: Path };

export function ValueTree({ title, session, node, seq, path = [node.key] }: ValueTreeProps): ReactElement {
  return (
    <Section title={title} action={<ValueActions session={session} path={path} />}>
      <div className="tree mono">
        {node.children && <Children {...{ session, node, path, seq }} />}
        {node.prose && <Prose session={session} path={path} {...node.prose} />}
        {!node.children && !node.prose && (
          <span className={`tree-value ${TONES[node.type] ?? ""}`}>{node.preview}</span>
        )}
      </div>
    </Section>
  );
}
