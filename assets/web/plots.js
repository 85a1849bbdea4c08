// The charts of the Controls tab. The server has laid them out: a point is x, least, mean and greatest, in thousandths.

function drawChart(canvas, points) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.fillStyle = context.strokeStyle = getComputedStyle(canvas).color;
  const margin = 4;
  const up = (thousandths) => height - margin - ((height - 2 * margin) * thousandths) / 1000;
  const bandWidth = width / (points.length / 4 + 1);
  const line = new Path2D();
  let end = null;
  context.globalAlpha = 0.3;
  for (let i = 0; i < points.length; i += 4) {
    const x = margin + ((width - 2 * margin) * points[i]) / 1000;
    const [least, mean, greatest] = points.slice(i + 1, i + 4).map(up);
    context.fillRect(x - bandWidth / 2, greatest, bandWidth, least - greatest);
    line.lineTo(x, mean);
    end = [x, mean];
  }
  if (end === null) return;
  context.globalAlpha = 1;
  context.lineWidth = 1.3;
  context.stroke(line);
  context.arc(...end, 2.3, 0, 2 * Math.PI);
  context.fill();
}

class PlotList {
  #element = byId("plots");
  #plots = [];

  constructor() {
    // A canvas has no size while its tab is hidden.
    new ResizeObserver(() => this.#draw()).observe(this.#element);
  }

  show({ plots }) {
    this.#plots = plots;
    const figures = plots.map(({ label, latest, edges }) => {
      const numbers = ["top", "bottom", "left", "right"].map((edge, i) => make("span", { className: edge }, edges[i]));
      const chart = make("div", { className: "chart" }, make("canvas"), ...numbers);
      return make("div", {}, make("dl", { className: "facts" }, ...fact(label, latest)), chart);
    });
    this.#element.replaceChildren(...figures);
    this.#draw();
  }

  #draw() {
    this.#element.querySelectorAll("canvas").forEach((canvas, i) => drawChart(canvas, this.#plots[i].points));
  }
}
