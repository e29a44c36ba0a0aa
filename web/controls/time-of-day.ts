function formatOf(timeStyle: "short" | "medium"): (time: number) => string {
  const { format } = new Intl.DateTimeFormat(undefined, { timeStyle, hourCycle: "h23" });
  return (time) => (Number.isNaN(new Date(time).getTime()) ? "an unknown time" : format(time));
}

/** Such as "19:20:37". */
export const timeOfDay = formatOf("medium");
/** Such as "19:20". */
export const minuteOfDay = formatOf("short");
