import { JsonDecoder } from "../../runs/row-decoder.ts";
import { fromJson } from "../../values/json.ts";
import { revive } from "../../values/kept.ts";

/** A live actor's events may hold anything, so they are stored with tags for what JSON lacks. */
export class EventDecoder extends JsonDecoder {
  override readonly tagged = true;

  protected override parse(json: string): unknown {
    return this.record.run.hasStates ? revive(JSON.parse(json)) : fromJson(JSON.parse(json));
  }
}
