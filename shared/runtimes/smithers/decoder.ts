import { type Cells, physicalName, type StoredOutput } from "../../runs/row.ts";
import { JsonDecoder } from "../../runs/row-decoder.ts";
import { type Container, isPlain } from "../../values/entries.ts";
import { remembered } from "../../values/groups.ts";
import { asPostgresCells, confirmedNotes, PostgresBackend, type SmithersBackend, SQLITE } from "./backends.ts";
import { fieldFromColumn, isLonePayload, type SchemaField, type Tables } from "./fields.ts";
import { inputOfFork, inputOfRow, rowOfInput, SCHEMALESS_INPUT } from "./input-row.ts";
import type { PostgresNotes, SmithersRecord } from "./record.ts";
import { TableCodec } from "./table-codec.ts";

/** Without a schema or noted kinds, each cell is taken as it stands. */
function fieldsOfCells(cells: Cells): SchemaField[] {
  return Object.keys(cells).map((column) => fieldFromColumn(column, "string"));
}

/** Turns what a store holds into what the run's latest process handed to the workflow. */
export class SmithersDecoder extends JsonDecoder {
  private readonly postgres: PostgresNotes | undefined;
  private readonly backend: SmithersBackend;
  private readonly loadedTasks: Set<string>;
  private readonly codecs = new Map<string, TableCodec>();

  /** Without `tables`, as when the workflow won't load, it goes by column names and kinds. */
  constructor(
    protected override readonly record: SmithersRecord,
    private readonly tables?: Tables,
  ) {
    super(record);
    this.postgres = confirmedNotes(record.postgres, tables);
    this.backend = this.postgres ? new PostgresBackend(this.postgres) : SQLITE;
    this.loadedTasks = new Set(this.postgres?.loaded);
  }

  override input(): unknown {
    const { input } = this.record;
    if ("json" in input) return super.input();
    if ("fields" in input) {
      const restored = inputOfFork(input.fields, this.tables?.get("input") ?? []);
      return this.tables ? this.storeAndReadInput(restored) : restored;
    }
    const { run_id: _, ...cells } = input.cells;
    const hasKnownFields = this.tables !== undefined || Object.keys(cells).join() === "payload";
    const codec = hasKnownFields ? this.inputCodec() : this.newCodec("input", fieldsOfCells(cells));
    return inputOfRow(codec.read(cells, "input"), this.inputRunId());
  }

  override asStored(table: string, payload: unknown): unknown {
    const written = this.asWritten(table, payload);
    if (!this.tables || !isPlain(written)) return written;
    if (table === "input") return this.storeAndReadInput(written);
    const codec = this.declaredCodec(physicalName(table));
    if (!codec || isLonePayload(codec.declared)) return written;
    return codec.read(codec.write(written), "read-back");
  }

  override asWritten(table: string, payload: unknown): unknown {
    const codec = table === "input" && this.tables ? this.inputCodec() : this.declaredCodec(physicalName(table));
    if (!codec || !isPlain(payload)) return payload;
    if (!isLonePayload(codec.declared)) return codec.asDeclared(payload);
    const isWholeRow = !isLonePayload(codec.fields) && codec.fields.every(({ name }) => Object.hasOwn(payload, name));
    return isWholeRow ? payload.payload : payload;
  }

  protected override output({ table, nodeId, iteration, seq, cells }: StoredOutput): unknown {
    const codec = this.declaredCodec(table) ?? this.guessedCodec(table, cells);
    if (!this.postgres) return codec.payloadOf(codec.read(cells, "loaded"));
    const { restored, unconfirmedInput } = this.postgres;
    // A row without provenance was carried over from another run, so it was there at the start.
    const isLoaded = restored || seq < 0 || this.loadedTasks.has(`${nodeId}::${iteration}`);
    // Where the store couldn't tell the backend, it restored the fork's rows as SQLite would.
    const stored = restored && unconfirmedInput ? asPostgresCells(cells, codec.declared) : cells;
    return codec.payloadOf(codec.read(stored, isLoaded ? "loaded" : "read-back"));
  }

  /** A copy of a run keeps the id that the input was stored under. */
  private inputRunId(): unknown {
    const { input, run } = this.record;
    if ("cells" in input) return input.cells.run_id ?? run.id;
    return ("fields" in input ? input.fields.runId : undefined) ?? run.id;
  }

  private storeAndReadInput(input: Container): unknown {
    const codec = this.inputCodec();
    const cells = codec.write(rowOfInput(input, codec.declared));
    return inputOfRow(codec.read(cells, "input"), this.inputRunId());
  }

  private inputCodec(): TableCodec {
    return this.declaredCodec("input") ?? this.newCodec("input", SCHEMALESS_INPUT);
  }

  private declaredCodec(table: string): TableCodec | undefined {
    const declared = this.tables?.get(table);
    return declared && remembered(this.codecs, table, () => this.newCodec(table, declared));
  }

  private guessedCodec(table: string, cells: Cells): TableCodec {
    const kinds = this.record.columnKinds?.[table];
    if (!isPlain(kinds)) return this.newCodec(table, fieldsOfCells(cells));
    return remembered(this.codecs, table, () => {
      const fields = Object.entries(kinds).map(([column, kind]) => fieldFromColumn(column, kind));
      return this.newCodec(table, fields);
    });
  }

  private newCodec(table: string, declared: SchemaField[]): TableCodec {
    const bareStrings = this.record.bareStrings === true || this.postgres !== undefined;
    return new TableCodec(table, declared, this.backend, bareStrings);
  }
}
