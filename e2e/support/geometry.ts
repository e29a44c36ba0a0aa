import type { Page } from "@playwright/test";

/** Runs in the page, and measures what is drawn there: nothing is taken from the layout's own figures. */
function faultsIn({ states, transitions }) {
  const faults = [];
  const frame = document.querySelector(".chart-frame");
  const all = (selector, within = frame) => [...within.querySelectorAll(selector)];
  const svg = frame.querySelector(".chart-arrows");
  const origin = svg.getBoundingClientRect();
  const scale = origin.width / svg.width.baseVal.value;
  const boxOf = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [(at) => (at - origin.left) / scale, (at) => (at - origin.top) / scale];
    return { left: x(left), top: y(top), right: x(right), bottom: y(bottom) };
  };
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const holds = (a, b) => a.left < b.left + 1 && a.top < b.top + 1 && a.right > b.right - 1 && a.bottom > b.bottom - 1;
  /** How far a point is inside a box; negative outside. */
  const depthIn = (box, { x, y }) => Math.min(x - box.left, box.right - x, y - box.top, box.bottom - y);

  const parents = new Map(states.map(({ id, parent }) => [id, parent]));
  const lineage = (id) => (id ? [id, ...lineage(parents.get(id))] : []);
  const elements = new Map(all("[data-state-id]").map((element) => [element.dataset.stateId, element]));
  const boxes = new Map([...elements].map(([id, element]) => [id, boxOf(element)]));
  const shownAs = (id) => lineage(id).find((each) => boxes.has(each));
  const isOpen = (id) => elements.get(id).querySelector("[data-state-id]") !== null;
  const labels = all("[data-transition-id]").map((element) => ({
    id: element.dataset.transitionId,
    box: boxOf(element),
    listedIn: element.closest("[data-state-id]")?.dataset.stateId,
  }));
  const titles = all(".chart-name, .chart-aside, .chart-remark, .chart-notes").map((element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    const box = { ...boxOf(element), right: Math.min(boxOf(element).right, boxOf(range).right) };
    return { id: element.closest("[data-state-id]").dataset.stateId, box };
  });

  for (const { id } of states) {
    if (shownAs(id) !== id && !elements.get(shownAs(id))?.dataset.collapsed) faults.push(`${id} is not drawn`);
  }
  for (const { id, source } of transitions) {
    const drawn = labels.filter((label) => label.id === id).length;
    if (drawn > 1 || (drawn === 0 && boxes.has(source))) faults.push(`${id} has ${drawn} labels`);
  }

  const pairs = (items) => items.flatMap((a, at) => items.slice(at + 1).map((b) => [a, b]));
  for (const [[a, first], [b, second]] of pairs([...boxes])) {
    if (lineage(b).includes(a) ? !holds(first, second) : overlap(first, second)) faults.push(`${a} overprints ${b}`);
  }
  for (const [a, b] of pairs([...labels, ...titles])) {
    if (overlap(a.box, b.box)) faults.push(`the text of ${a.id} overprints that of ${b.id}`);
  }
  for (const title of titles) {
    if (!holds(boxes.get(title.id), title.box)) faults.push(`the text of ${title.id} spills out`);
    for (const [id, box] of boxes) {
      if (!lineage(title.id).includes(id) && overlap(title.box, box)) faults.push(`${id} hides text of ${title.id}`);
    }
  }
  for (const line of all(".chart-pill-line")) {
    if (!holds(boxOf(line.parentElement), boxOf(line))) faults.push(`"${line.textContent}" spills out of its pill`);
  }

  const texts = [...all(".chart-pill-line").map((line) => ({ id: line.textContent, box: boxOf(line) })), ...titles];
  for (const badge of all(".chart-badge, .chart-listed .chart-chip")) {
    const box = boxOf(badge);
    if (!holds(boxOf(badge.closest(".chart-pill, .chart-state")), box))
      faults.push(`a badge ${badge.textContent} spills out`);
    for (const text of texts) if (overlap(box, text.box)) faults.push(`a badge covers the text of ${text.id}`);
  }

  const byId = new Map(transitions.map((transition) => [transition.id, transition]));
  const arrows = new Map(all("[data-arrow]").map((element) => [element.dataset.arrow, element]));
  for (const label of labels) {
    const { id, source, targets } = byId.get(label.id);
    const ends = [source, ...targets].map(shownAs);
    const around = new Set(ends.flatMap(lineage).filter((each) => isOpen(each) || each === label.listedIn));
    for (const [state, box] of boxes) {
      const fine = around.has(state) && holds(box, label.box);
      if (!fine && overlap(box, label.box)) faults.push(`the label of ${id} overprints ${state}`);
    }
    if (label.listedIn) {
      if (ends.some((end) => end !== label.listedIn)) faults.push(`${id} leaves its state but has no arrow`);
      continue;
    }

    const lines = all(".chart-line", arrows.get(id)).map((path) => {
      const length = path.getTotalLength();
      const steps = Math.ceil(length / 4);
      return Array.from({ length: steps + 1 }, (_, step) => path.getPointAtLength((length * step) / steps));
    });
    const touches = (state, point) => Math.abs(depthIn(boxes.get(state), point)) <= 1.5;
    if (!touches(ends[0], lines[0][0])) faults.push(`${id} does not start at ${ends[0]}`);
    for (const end of ends.slice(1)) {
      if (!lines.some((line) => touches(end, line.at(-1)))) faults.push(`${id} does not end at ${end}`);
    }
    const enters = (box, points = lines.flat()) => points.some((point) => depthIn(box, point) > 1);
    if (!lines.every((line) => enters(label.box, line))) faults.push(`the label of ${id} is off its arrow`);
    const points = lines.flat();
    for (const [state, box] of boxes) {
      if (!around.has(state) && enters(box, points)) faults.push(`${id} crosses ${state}`);
    }
    for (const other of [...labels, ...titles]) {
      if (other !== label && enters(other.box, points)) faults.push(`${id} crosses the text of ${other.id}`);
    }
  }
  return faults;
}

/** Every way in which the page's chart breaks the rules of a readable picture of `chart`. */
export function geometryFaults(page: Page, chart): Promise<string[]> {
  return page.evaluate(faultsIn, {
    states: chart.states.map(({ id, parent }) => ({ id, parent })),
    transitions: chart.transitions.map(({ id, source, targets }) => ({ id, source, targets })),
  });
}
