/** The environment variable by which `foldback record` tells each process of the command where to record. */
export const SETTINGS_VARIABLE = "FOLDBACK_RECORDING";

export interface RecordingSettings {
  root: string;
  storeFile: string;
  /** The process id of `foldback record`. */
  receiver: number;
}
