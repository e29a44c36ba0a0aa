export interface MachineEvent {
  type: string;
  [field: string]: unknown;
}
