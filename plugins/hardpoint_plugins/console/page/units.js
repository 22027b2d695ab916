// The reader's units of measure, which the browser remembers. Each is a name and its size in metres, or metres a second.

const KEY = "hardpoint.units";
/** @type {Record<string, Record<"short" | "long" | "speed", {name: string, size: number}>>} */
const SYSTEMS = {
  metric: { short: { name: "m", size: 1 }, long: { name: "km", size: 1000 }, speed: { name: "km/h", size: 1 / 3.6 } },
  aviation: { short: { name: "ft", size: 0.3048 }, long: { name: "nm", size: 1852 }, speed: { name: "kt", size: 1852 / 3600 } },
};

let chosen = localStorage.getItem(KEY) === "aviation" ? "aviation" : "metric";

export const units = () => SYSTEMS[chosen];

/** @param {HTMLSelectElement} select @param {() => void} changed */
export function offerUnits(select, changed) {
  select.value = chosen;
  select.onchange = () => {
    localStorage.setItem(KEY, (chosen = select.value));
    changed();
  };
}
