// Saves a chart as it is shown, in plain shapes and text that any editor or typesetter reads.
import { fill, html } from "./dom.js";

const [SVG_MARGIN, CAPTION_HEIGHT] = [16, 46];
const COPIED_STYLES = ["stroke-width", "stroke-dasharray", "fill-opacity", "font-size"];

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// As #rrggbb, since few programs read the colour functions that the page is styled with.
function plainColour(colour) {
  plainColour.known ??= new Map([["none", "none"]]);
  if (!plainColour.known.has(colour)) {
    const canvas = html("canvas", { width: 1, height: 1 }).getContext("2d");
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    const hex = [red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("");
    plainColour.known.set(colour, alpha ? `#${hex}` : "none");
  }
  return plainColour.known.get(colour);
}

// A drawing in its place, with its styles written into it.
function copyOfDrawing(chart) {
  const copy = chart.cloneNode(true);
  const originals = chart.querySelectorAll(":not(title)");
  copy.querySelectorAll(":not(title)").forEach((node, at) => {
    const style = getComputedStyle(originals[at]);
    node.removeAttribute("class");
    node.setAttribute("fill", plainColour(style.fill));
    node.setAttribute("stroke", plainColour(style.stroke));
    if (node.tagName === "svg") node.setAttribute("overflow", "visible");
    for (const name of COPIED_STYLES) node.setAttribute(name, style.getPropertyValue(name));
  });
  const { x, y, width, height } = chart.getBoundingClientRect();
  return svg("svg", { x, y, width, height, overflow: "visible" }, ...copy.children);
}

// The lines of a text node, as the browser has broken them. An element is taken as one line.
function linesOf(node, upright) {
  const [range, lines] = [new Range(), []];
  range.selectNodeContents(node);
  if (node instanceof Element || range.getClientRects().length === 1)
    return [{ text: node.textContent, box: range.getBoundingClientRect() }];
  const side = upright ? "x" : "y";
  for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const [line, box] = [lines.at(-1), range.getBoundingClientRect()];
    if (line && (!segment.trim() || Math.abs(line.box[side] - box[side]) < 6)) {
      range.setStart(node, line.start);
      Object.assign(line, {
        text: line.text + segment,
        box: segment.trim() ? range.getBoundingClientRect() : line.box,
      });
    } else if (segment.trim()) lines.push({ text: segment, start: index, box });
  }
  return lines;
}

function textShapes(node, style) {
  const upright = style.writingMode !== "horizontal-tb";
  return linesOf(node, upright).map(({ text, box }) => {
    const size = parseFloat(style.fontSize);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2 + (upright ? 0 : 0.35 * size)];
    const font = {
      "font-size": size,
      "font-weight": style.fontWeight,
      fill: plainColour(style.color),
    };
    const direction = upright ? { "writing-mode": "tb" } : {};
    return svg(
      "text",
      { x: x.toFixed(1), y: y.toFixed(1), "text-anchor": "middle", ...font, ...direction },
      text.trim(),
    );
  });
}

function boxShapes(element, style) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const [shapes, fill] = [[], plainColour(style.backgroundColor)];
  if (fill !== "none" && !element.matches(".name")) {
    const rx = Math.min(parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
    shapes.push(svg("rect", { x, y, width, height, rx, fill, opacity: style.opacity }));
  }
  for (const [side, d] of Object.entries({
    top: `M${x} ${y}h${width}`,
    left: `M${x} ${y}v${height}`,
  })) {
    const [kind, colour] = ["style", "color"].map((part) =>
      style.getPropertyValue(`border-${side}-${part}`),
    );
    if (kind === "none" || element.matches(".tag")) continue;
    shapes.push(
      svg("path", {
        d,
        stroke: plainColour(colour),
        "stroke-dasharray": kind === "dashed" ? "3 3" : "none",
      }),
    );
  }
  return shapes;
}

// A chart, traced box by box.
function tracingOf(chart) {
  function trace(element) {
    if (element instanceof SVGElement) return [copyOfDrawing(element)];
    const style = getComputedStyle(element);
    if (style.display === "none") return [];
    const isOneLine = element.offsetHeight < 2 * parseFloat(style.fontSize);
    if (element.matches(".whole") && isOneLine) return textShapes(element, style);
    const inner = (node) =>
      node instanceof Element ? trace(node) : node.data.trim() ? textShapes(node, style) : [];
    return [...boxShapes(element, style), ...[...element.childNodes].flatMap(inner)];
  }
  chart.classList.add("traced"); // nothing sticks while it is measured
  const tracing = { box: chart.getBoundingClientRect(), shapes: trace(chart) };
  chart.classList.remove("traced");
  return tracing;
}

// The picture leaves the page, so it says itself what was played: all secrets, or a sample.
function fileOf(chart, title, setting) {
  const { box, shapes } = tracingOf(chart);
  const { backgroundColor, color, fontFamily } = getComputedStyle(chart.closest(".card"));
  const [x, y] = [box.x - SVG_MARGIN, box.y - SVG_MARGIN - CAPTION_HEIGHT];
  const width = Math.max(box.width, 9 * title.length, 7 * setting.length) + 2 * SVG_MARGIN;
  const height = box.height + 2 * SVG_MARGIN + CAPTION_HEIGHT;
  const caption = (text, above, size) =>
    svg("text", { x: box.x, y: box.y - above, "font-size": size, fill: plainColour(color) }, text);
  const picture = svg(
    "svg",
    {
      width,
      height,
      viewBox: `${x} ${y} ${width} ${height}`,
      "font-family": fontFamily,
      style: "font-variant-ligatures:none",
    },
    svg("title", {}, title),
    svg("rect", { x, y, width, height, fill: plainColour(backgroundColor) }),
    caption(title, 34, 15),
    caption(setting, 15, 12),
  );
  for (const shape of shapes) picture.append(shape);
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

// A button's value names the file, and its chart is the first one after its heading.
export function startSaving() {
  for (const button of document.querySelectorAll("button.save")) {
    button.onclick = () => {
      const chart = button.closest(".heading").parentElement.querySelector("figure, table");
      const { setting } = button.closest(".panel").dataset;
      const href = URL.createObjectURL(fileOf(chart, button.dataset.title, setting));
      html("a", { href, download: `${button.value.replace(/[^\p{L}\p{N}]+/gu, "-")}.svg` }).click();
    };
  }
}
