import type * as z from "zod/mini";
import { type Container, isPlain } from "../../../../shared/values/entries.ts";
import { messageOf } from "../../../../shared/values/error.ts";
import { parseInput } from "../../parse-input.ts";
import { importError } from "./import-error.ts";

/** One JSON object of a file. Its errors say where in the file it is. */
export class ImportItem {
  readonly fields: Container;

  constructor(
    private readonly where: string,
    value: unknown,
    /** The line that it starts on. */
    readonly line: number,
  ) {
    this.fields = isPlain(value) ? value : this.refuse('it must be a JSON object, such as {"type":"START"}');
  }

  refuse(problem: string): never {
    throw importError(this.where, problem);
  }

  parse<Schema extends z.ZodMiniType>(schema: Schema): z.output<Schema> {
    return parseInput(schema, this.fields, (problem) => this.refuse(problem));
  }

  /** Refuses this item with the message of whatever `read` throws. */
  blame<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      return this.refuse(messageOf(error).replace(/\.$/, ""));
    }
  }
}
