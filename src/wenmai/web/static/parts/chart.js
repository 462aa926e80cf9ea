// Drawing the figures that the server specifies. Plotly is large, so it loads after the rest of a view is drawn.
import { go } from "./address.js";
import { card } from "./cards.js";
import { h, save } from "./dom.js";
import { named } from "./language.js";
import { state } from "./server.js";
import { savers, tableSavers } from "./table.js";

let loading;
const load = (onload, onerror) => document.head.append(h("script", { src: "/static/plotly.js", onload, onerror }));

const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.isConnected) Plotly.Plots.resize(target);
    else {
      watcher.unobserve(target);
      Plotly.purge(target);
    }
  }
});

export const svgSaver = (stem, markup) =>
  savers(async () => save(await markup(), `${state.name}-${stem}.svg`), { svg: "SVG" });

async function plot(box, { data, layout, points }, open) {
  loading ??= new Promise(load);
  await loading;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  if (!box.isConnected) return;
  for (const { title } of [layout.xaxis, layout.yaxis, layout.yaxis2].filter((axis) => axis?.title)) {
    title.text = named(title.text);
  }
  await Plotly.newPlot(box, data, { dragmode: false, ...layout }, { displayModeBar: false });
  watcher.observe(box);
  box.on("plotly_click", ({ points: [{ curveNumber, pointNumber: at, x }] }) => {
    // A heat map's point has a row and a column.
    const index = Array.isArray(at) ? at[0] * data[curveNumber].x.length + at[1] : at;
    const row = points[curveNumber]?.rows[index];
    const url = row ? open?.(row) : box.dispatchEvent(new CustomEvent("pointed", { detail: x, bubbles: true }));
    if (typeof url === "string") go(url);
  });
}

/**
 * Return a figure's card, if there is a figure. `open(row)` gives the address behind a point, and a point without a
 * row sends the event `pointed`. `table` is offered as a download.
 * @type {(title: string, stem: string, figure: Row, open?: Href, more?: {table?: Row, tools?: any}) => any}
 */
export const chart = (title, stem, figure, open, { table, tools } = {}) => {
  if (!figure) return null;
  const box = h("div.chart", { role: "img", "aria-label": title, style: `height:${figure.layout.height}px` });
  box.classList.toggle("opens", Boolean(open));
  const drawn = plot(box, figure, open);
  async function markup() {
    await drawn;
    const size = { width: box.clientWidth, height: figure.layout.height };
    return Plotly.toImage(box, { format: "svg", imageDataOnly: true, ...size });
  }
  return card(title, [tools, table && tableSavers(table, stem), svgSaver(stem, markup)], box);
};
