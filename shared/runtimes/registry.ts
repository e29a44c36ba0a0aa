import type { Runtime } from "../replay/runtime.ts";
import type { StandInMaker } from "../sandbox/stand-in.ts";
import { actors } from "./actors/runtime.ts";
import { durable } from "./durable/runtime.ts";
import { smithers } from "./smithers/runtime.ts";
import { solmyr } from "./solmyr/runtime.ts";

/** They are asked in this order. The last takes any run. */
export const RUNTIMES: Runtime[] = [actors, smithers, solmyr, durable];

export const STAND_INS: StandInMaker[] = RUNTIMES.flatMap(({ standIn }) => standIn ?? []);
