/** Every code that Foldback gives to a failure. */
export type ErrorCode = FoldCode | DurabilityCode | WorkflowCode | StoreCode | RequestCode;

/** A fold can't start, or can't go on. */
type FoldCode =
  | "FOLD_NEVER_ENDS"
  | "FOLD_SHARES_STATE"
  | "INERT_VALUE"
  | "OUTPUT_PAYLOAD_INVALID"
  | "OUTPUT_PROVENANCE_MISSING"
  | "SIGNAL_PAYLOAD_INVALID"
  | "TASK_OUTPUT_SCHEMA_INVALID"
  | "XSTATE_EVENT_MAP_FAILED"
  | "XSTATE_EVENT_MAP_INVALID"
  | "XSTATE_EVENT_SOURCE_INVALID"
  | "XSTATE_FOLD_FAILED"
  | "XSTATE_MACHINE_ID_CONFLICT"
  | "XSTATE_MACHINE_ID_REQUIRED"
  | "XSTATE_MACHINE_INVALID"
  | "XSTATE_OUTSIDE_WORKFLOW";

/** A machine uses something that a durable fold can't hold. The lint reports these, and a mount throws them. */
export type DurabilityCode =
  | "XSTATE_ACTION_UNSUPPORTED"
  | "XSTATE_AFTER_UNSUPPORTED"
  | "XSTATE_CANCEL_UNSUPPORTED"
  | "XSTATE_EMIT_UNSUPPORTED"
  | "XSTATE_ENQUEUE_ACTIONS_UNSUPPORTED"
  | "XSTATE_INVOKE_UNSUPPORTED"
  | "XSTATE_RAISE_UNSUPPORTED"
  | "XSTATE_REENTRY_TASK_ID_UNSUPPORTED"
  | "XSTATE_SEND_TO_UNSUPPORTED"
  | "XSTATE_SPAWN_UNSUPPORTED"
  | "XSTATE_STOP_CHILD_UNSUPPORTED";

/** A workflow or machine file won't load or render. */
type WorkflowCode =
  | "INPUT_INVALID"
  | "JSON_INVALID"
  | "MISSING_OUTPUT"
  | "NO_MACHINE"
  | "OUTSIDE_PROJECT"
  | "SOLMYR_INVALID"
  | "WORKER_CRASHED"
  | "WORKFLOW_COMPILE_FAILED"
  | "WORKFLOW_IMPORT_FAILED"
  | "WORKFLOW_MISSING"
  | "WORKFLOW_NEVER_ENDS"
  | "WORKFLOW_RENDER_FAILED"
  | "WORKTREE_EMPTY_PATH"
  | "XSTATE_CONFIG_INVALID"
  | "XSTATE_UNSUPPORTED";

/** Runs can't be read or saved. */
type StoreCode =
  | "BACKEND_PGLITE"
  | "POSTGRES_URL_MISSING"
  | "RUN_ID_SHARED"
  | "SNAPSHOT_UNREADABLE"
  | "STORE_CORRUPT"
  | "STORE_LOCKED"
  | "STORE_MISSING"
  | "STORE_NOT_FOLDBACK"
  | "STORE_NOT_SMITHERS"
  | "STORE_NOT_SQLITE"
  | "STORE_TABLE_MISSING"
  | "STORE_TOO_NEW"
  | "STORE_TOO_OLD"
  | "STORE_UNREADABLE"
  | "STORE_UNWRITABLE";

/** What was asked for can't be done. */
type RequestCode =
  | "BAD_REQUEST"
  | "EXPRESSION_INVALID"
  | "FORMAT_NEEDS_RUN"
  | "FRAME_NOT_FOUND"
  | "IMPORT_INVALID"
  | "LIMIT_EXCEEDED"
  | "LINT_INCOMPLETE"
  | "MACHINE_AMBIGUOUS"
  | "MACHINE_NOT_FOUND"
  | "NOT_A_MACHINE_FILE"
  | "NOT_FOUND"
  | "NOTHING_TO_OPEN"
  | "OFFLINE"
  | "PATH_NOT_FOUND"
  | "PAYLOAD_INVALID"
  | "PAYLOAD_NOT_JSON"
  | "PORT_UNAVAILABLE"
  | "REQUEST_REFUSED"
  | "ROW_INVALID"
  | "ROW_NOT_FOUND"
  | "RUN_AMBIGUOUS"
  | "RUN_EXISTS"
  | "RUN_INVALID"
  | "RUN_NOT_FOUND"
  | "RUN_NOT_RECORDABLE"
  | "SEQ_INVALID"
  | "TASK_NOT_FOUND"
  | "TOKEN_NEEDED"
  | "TOO_MANY_PATHS"
  | "UNEXPECTED"
  | "UNKNOWN_COMMAND"
  | "WHAT_IF_INVALID"
  | "WRITE_FAILED";

/** The code of somebody else's error, such as `ENOENT`. It is passed on and printed, and never acted on. */
export type ForeignCode = string & { readonly foreign: true };
