import type * as z from "zod/mini";
import type { Replay } from "../../replay/replay.ts";
import type { Run } from "../../runs/run.ts";
import { FoldbackError, hasCode, messageOf, problemOf } from "../../values/error.ts";
import type { Mask } from "../../values/mask.ts";
import { findRun } from "../commands/find-run.ts";
import type { QueryContext } from "../context.ts";
import { Censor } from "../export/censor.ts";
import { learnRun } from "../export/run-secrets.ts";
import { type Query, query } from "../query.ts";
import { censorOfRun } from "./known-secrets.ts";
import { maskAnswer } from "./mask-answer.ts";

const MOST_CANDIDATES = 10;

/** The runs that one answer draws on. The secrets of each are masked in all of it. */
export class AnswerSources {
  readonly censor = new Censor();
  readonly mask: Mask = this.censor.value;

  constructor(private readonly context: QueryContext) {}

  /** The id of the run with that id, label or start of an id. */
  async idOf(name: string): Promise<string> {
    try {
      return (await findRun.answer(this.context, { name })).run.id;
    } catch (error) {
      throw hasCode(error, "RUN_NOT_FOUND", "RUN_AMBIGUOUS") ? await this.withCandidates(error) : error;
    }
  }

  /** The run as it is now. */
  async open(name: string): Promise<Replay> {
    const { runs, reader } = this.context;
    const id = await this.idOf(name);
    const wasHeld = runs.has(id);
    const held = await runs.getWhole(id);
    if (wasHeld) await held.refresh();
    this.censor.adopt(await censorOfRun(reader, held.replay));
    // Addresses that are masked alike are numbered, and must get the same numbers in every answer.
    for (const address of held.replay.timelines.keys()) this.censor.name(address);
    return held.replay;
  }

  /** For a run that no store holds, such as a what-if. */
  readonly maskOf = (replay: Replay): Mask => {
    learnRun(this.censor, replay);
    return this.mask;
  };

  /** For runs that the answer only quotes. One that can't be read has told it nothing. */
  async quote(ids: string[]): Promise<void> {
    for (const id of new Set(ids)) await this.open(id).catch(() => {});
  }

  /** The id of the machine that an earlier answer called by that name. */
  machineNamed(name: string | undefined, ...replays: Replay[]): string | undefined {
    const ids = replays.flatMap(({ timelines }) => [...timelines.keys()]);
    return ids.find((id) => this.censor.name(id) === name) ?? name;
  }

  private async withCandidates(error: unknown): Promise<unknown> {
    const { runs } = await this.context.reader.list();
    const { code, message } = problemOf(error);
    const isQuoted = ({ id, label }: Run): boolean => label !== null && message.includes(id);
    await this.quote(
      runs
        .filter(isQuoted)
        .slice(0, MOST_CANDIDATES)
        .map(({ id }) => id),
    );
    if (code === "RUN_AMBIGUOUS") return error;
    const latest = runs.toSorted((a, b) => b.createdAt - a.createdAt).slice(0, MOST_CANDIDATES);
    const ids = latest.map(({ id }) => id).join(", ");
    return new FoldbackError(code, `${message}\n${ids ? `The latest runs: ${ids}` : "The project has none yet."}`);
  }
}

/** A query whose answer leaves the user's machine. It gives masked JSON text, and its errors are masked too. */
export function agentQuery<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  answer: (context: QueryContext, input: z.output<z.ZodMiniObject<Shape>>, sources: AnswerSources) => Promise<object>,
): Query<z.ZodMiniObject<Shape, z.core.$strip>, string> {
  return query(shape, async (context, input) => {
    const sources = new AnswerSources(context);
    try {
      return JSON.stringify(maskAnswer(await answer(context, input, sources), sources.censor));
    } catch (error) {
      throw new FoldbackError(problemOf(error).code, sources.censor.text(messageOf(error)));
    }
  });
}
