// A list of charts, which the server has laid out.

const chartLine = 14;

class PlotList {
  #element;
  #charts = [];

  constructor(element) {
    this.#element = element;
    // A canvas has no size while its tab is hidden.
    new ResizeObserver(() => this.#draw()).observe(element);
  }

  show(charts) {
    this.#charts = charts;
    const figures = charts.map(({ label, latest, caption }) => {
      const canvas = make("canvas", { className: "chart", role: "img" });
      return make("div", {}, make("dl", { className: "facts" }, ...fact(label, latest)), canvas, make("p", { className: "caption" }, caption));
    });
    this.#element.replaceChildren(...figures);
    this.#draw();
  }

  #draw() {
    this.#element.querySelectorAll("canvas").forEach((canvas, i) => {
      const [left, top, right, bottom] = this.#charts[i].margins.map((lines) => lines * chartLine);
      const frame = [left, top, canvas.clientWidth - left - right, canvas.clientHeight - top - bottom];
      paintDrawing(canvas, this.#charts[i].drawing, frame, chartLine);
    });
  }
}
