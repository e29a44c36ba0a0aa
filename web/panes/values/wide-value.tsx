import { Maximize2 } from "lucide-react";
import { type ReactElement, type ReactNode, useMemo, useState } from "react";
import { createPortal } from "react-dom";
import type { ValueAddress } from "../../../shared/queries/page/row-queries.ts";
import { plural } from "../../../shared/values/preview.ts";
import { quoted, withMarkedEdges } from "../../../shared/values/visible-text.ts";
import type { WholeValue } from "../../../shared/values/whole-value.ts";
import { CopyButton } from "../../controls/copy.tsx";
import { Dialog } from "../../controls/dialog.tsx";
import { DiffKey, DiffText, roomyDiff } from "../../controls/diff-text.tsx";
import { LongText } from "../../controls/long-text.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";

/** One value, or two to be compared. Each of two has a name, such as "A" or "Before". */
export interface WideSubject {
  values: (ValueAddress & { name?: string })[];
  /** Whether the two are of different runs, and so have those runs' colours. */
  isOfTwoRuns?: boolean;
}

function Box({ isString, children }: { isString: boolean; children: ReactNode }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard.
    <section className={isString ? "text-box" : "text-box mono"} tabIndex={0} aria-label="The whole value">
      {children}
    </section>
  );
}

function Whole({ value: { text, isString } }: { value: WholeValue }): ReactElement {
  const shown = useMemo(() => (isString ? withMarkedEdges(text) : text), [text, isString]);
  return <Box isString={isString}>{text ? <LongText text={shown} /> : <span className="muted">(empty)</span>}</Box>;
}

function WholeDiff({ a, b }: { a: WholeValue; b: WholeValue }): ReactElement {
  const pieces = useMemo(() => {
    const textOf = ({ text, isString }: WholeValue): string =>
      isString && a.isString !== b.isString ? quoted(text) : text;
    return roomyDiff(textOf(a), textOf(b));
  }, [a, b]);
  return (
    <Box isString={a.isString || b.isString}>
      <DiffText pieces={pieces} />
    </Box>
  );
}

function WideValue({ what, subject }: { what: string; subject: WideSubject }): ReactElement {
  const { values: addresses } = subject;
  const arePair = addresses.length > 1;
  /** Undefined while the changes are shown. */
  const [index, setIndex] = useState(arePair ? undefined : 0);
  const { value: values, problem } = useAnswer(what, subject, () =>
    Promise.all(addresses.map((address) => queries.wholeValue(address))),
  );
  if (!values) return <p className="dialog-body muted">{problem ? <ProblemText problem={problem} /> : "Loading…"}</p>;

  const tab = (name: string | undefined, shows: number | undefined): ReactElement => (
    <button
      key={name}
      type="button"
      className="button small"
      aria-pressed={index === shows}
      onClick={() => setIndex(shows)}
    >
      {name}
    </button>
  );
  const value = index === undefined ? undefined : values[index];
  const json = (): Promise<string> => queries.valueText(addresses[index ?? 0]);
  return (
    <div className={`stack dialog-body wide-value ${subject.isOfTwoRuns ? "of-two-runs" : ""}`}>
      <div className="row">
        {arePair && [tab("Changes", undefined), ...addresses.map(({ name }, each) => tab(name, each))]}
        <span className="muted grow clip">
          {value?.isString && `A string of ${plural(value.text.length, "character")}`}
          {!value && <DiffKey isOfTwoRuns={subject.isOfTwoRuns} />}
        </span>
        {value?.isString && <CopyButton what="the text" text={() => value.text} isLabelled />}
        {value && <CopyButton what="as JSON" text={json} isLabelled />}
      </div>
      {value ? <Whole key={index} value={value} /> : <WholeDiff a={values[0]} b={values[1]} />}
    </div>
  );
}

interface OpenWideProps {
  /** The value's path. */
  what: string;
  /** Asked for on opening, so that the dialog stays as it is while the playhead moves. */
  subject(): WideSubject;
  /** The words of a link. Without them, it is an icon. */
  children?: string;
}

const WIDE_ICON = <Maximize2 size={12} />;

/** Opens a dialog with all of a value. */
export function OpenWide({ what, subject, children }: OpenWideProps): ReactElement {
  const [opened, setOpened] = useState<WideSubject>();
  const label = children ? undefined : `Open ${what} wide`;
  return (
    <>
      <button
        type="button"
        className={children ? "link text-more" : "copy"}
        aria-label={label}
        title={label}
        onClick={() => setOpened(subject())}
      >
        {children ?? WIDE_ICON}
      </button>
      {opened &&
        createPortal(
          <Dialog title={what} wide onClose={() => setOpened(undefined)}>
            <WideValue what={what} subject={opened} />
          </Dialog>,
          document.body,
        )}
    </>
  );
}
