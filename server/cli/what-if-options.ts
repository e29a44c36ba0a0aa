import { type Command, InvalidArgumentError, Option } from "commander";

const EXAMPLES = `
Make one change. With none, it lists what could be added at that row, each with a sample payload.

Examples:
  foldback what-if launch --at 4
  foldback what-if launch --at 4 --signal REVISE --payload '{"reviewer":"docs","feedback":"Shorter"}' --cut
  foldback what-if launch --at 0 --add "Deny gate-1"
  foldback what-if early-sign-off --in-time 1
  foldback what-if launch --drop 7 --save --label without-7`;

function addAnswer(text: string, answers: Record<string, boolean> = {}): Record<string, boolean> {
  const [, name, answer] = text.match(/^(.+)=(yes|no|true|false)$/s) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write it as NAME=yes or NAME=no.");
  return { ...answers, [name]: answer === "yes" || answer === "true" };
}

/** `integer` makes the parser of a whole number from its least value. */
export function withWhatIfOptions(command: Command, integer: (least: number) => (text: string) => number): Command {
  return command
    .option("--at <seq>", "the row after which the change comes; -1 is the start (default: the last)", integer(-1))
    .option("--list", "list what could be added there")
    .option("--add <number|label>", "add one of that list")
    .option("--signal <name>", "add a signal")
    .addOption(new Option("--event <type>", "add an event; --machine names a recording's actor").conflicts("signal"))
    .option("--finish <task>", "add a task's output, or an invoked actor's")
    .option("--edit <seq>", "give a row another --payload", integer(0))
    .option("--drop <seq>", "leave a row out", integer(0))
    .option("--move <seq>", "move a row to after --at", integer(0))
    .option("--in-time <seq>", "move a row that came too early or too late to where it counts", integer(0))
    .option("--input <json>", "replace the whole input; with --cut, the rows up to --at stay")
    .option("--payload <json>", "the row's payload (default: a sample)")
    .option("--correlation <id>", "the signal's correlation id")
    .option("--guard <NAME=yes|no>", "answer for a guard that has no code; can be repeated", addAnswer)
    .option("--cut", "leave out the later rows")
    .option("--save", "keep it as a run in the project's own store")
    .option("--label <name>", "the name that --save gives it")
    .addOption(new Option("--append", "add the row to a simulation itself, at its end").conflicts(["save", "label"]))
    .addHelpText("after", EXAMPLES);
}
