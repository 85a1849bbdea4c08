// Paints what the server has laid out for a picture or a chart. A place is x and y, in ten-thousandths of the frame,
// then how far right and down of there it is, in hundredths of a line of text.

const cssColor = (rgba) => `rgb(${rgba & 255} ${(rgba >>> 8) & 255} ${(rgba >>> 16) & 255} / ${(rgba >>> 24) / 255})`;

/** `frame` is a left, top, width and height in the canvas's CSS pixels, as `line` is. */
function paintDrawing(canvas, { strokes, boxes, texts }, frame, line) {
  const density = devicePixelRatio;
  Object.assign(canvas, { width: canvas.clientWidth * density, height: canvas.clientHeight * density });
  const context = canvas.getContext("2d");
  const position = (x, y, right = 0, down = 0) => [
    (frame[0] + (x * frame[2]) / 1e4 + (right * line) / 100) * density,
    (frame[1] + (y * frame[3]) / 1e4 + (down * line) / 100) * density,
  ];
  context.lineJoin = context.lineCap = "round";
  for (const { points, color, width } of strokes) {
    context.beginPath();
    for (let i = 0; i < points.length; i += 2) context.lineTo(...position(points[i], points[i + 1]));
    Object.assign(context, { strokeStyle: cssColor(color), lineWidth: Math.max(1, width * line * density) });
    context.stroke();
  }
  for (const { corners, colors } of boxes) {
    const [left, top, right, bottom] = corners.flatMap((corner) => position(...corner));
    const ramp = context.createLinearGradient(0, bottom, 0, top);
    colors.forEach((color, i) => ramp.addColorStop(i / Math.max(1, colors.length - 1), cssColor(color)));
    context.fillStyle = colors.length > 1 ? ramp : cssColor(colors[0]);
    context.fillRect(Math.round(left), Math.round(top), ...[right - left, bottom - top].map((side) => Math.max(1, Math.round(side))));
  }
  context.font = `${0.82 * line * density}px ${getComputedStyle(canvas).fontFamily}`;
  for (const { text, at, anchor, color, up } of texts) {
    context.setTransform(...(up ? [0, -1, 1, 0] : [1, 0, 0, 1]), ...position(...at).map(Math.round));
    context.fillStyle = cssColor(color);
    context.fillText(text, -anchor * context.measureText(text).width, 0.3 * line * density);
  }
  // A screen reader gets the words.
  canvas.textContent = texts.map(({ text }) => text).join(" ");
}
