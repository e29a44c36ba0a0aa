/** A lane's states take these in turn. */
export const HUES = [50, 212, 38, 290, 165, 330, 255, 190, 25, 228, 145];

/** The theme's colours, which a canvas can't read from variables by itself. A hue's name is its index. */
export function coloursOf(canvas: HTMLCanvasElement): Record<string, string> {
  const resolve = (value: string): string => {
    canvas.style.color = value;
    return getComputedStyle(canvas).color;
  };
  const tones = ["text", "muted", "line", "good", "warn", "bad", "second", "panel"].map((name) => [
    name,
    resolve(`var(--${name})`),
  ]);
  const tint = (hue: number): string => resolve(`light-dark(hsl(${hue} 55% 84%), hsl(${hue} 36% 25%))`);
  const hues = HUES.map((hue, index) => [index, tint(hue)]);
  const taskLooks = Object.entries({ work: tint(212), wait: tint(40), failed: tint(0) });
  return Object.fromEntries([...tones, ...hues, ...taskLooks, ["first", resolve("var(--accent)")]]);
}
