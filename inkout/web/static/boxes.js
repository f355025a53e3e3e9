// Drawing a box over the page, by pointer or by keyboard. A box is [left, top, right, bottom] in the PNG's pixels.

import { byId } from "./api.js";

const SMALLEST_PX = 4;
const STEP_PX = 12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS_HINT = "Arrows move it, Shift and arrows size it, Enter hides, Esc cancels";

const [page, draft, hint] = ["page", "draft", "hint"].map(byId);
const pointerHint = hint.textContent;
let box = null;

export function placeOver(marker, [left, top, right, bottom]) {
  const across = (x) => `${(100 * x) / page.naturalWidth}%`;
  const down = (y) => `${(100 * y) / page.naturalHeight}%`;
  Object.assign(marker.style, { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) });
  return marker;
}

function draw(corners) {
  box = corners?.map((place, index) => Math.round(Math.max(0, Math.min(place, index % 2 ? page.naturalHeight : page.naturalWidth))));
  draft.hidden = !box;
  if (box) placeOver(draft, box);
  else hint.textContent = pointerHint;
}

function pixelAt(event) {
  const { left, top, width } = page.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top].map((place) => (place * page.naturalWidth) / width);
}

const hasRoom = ([left, top, right, bottom]) => Math.min(right - left, bottom - top) >= SMALLEST_PX;

export function onNewBox(hide) {
  const finish = () => {
    if (box && hasRoom(box)) hide(box);
    draw(null);
  };

  page.onpointerdown = (down) => {
    if (down.button) return;
    const [startX, startY] = pixelAt(down);
    page.setPointerCapture(down.pointerId);
    page.onpointermove = (move) => {
      const [x, y] = pixelAt(move);
      draw([Math.min(startX, x), Math.min(startY, y), Math.max(startX, x), Math.max(startY, y)]);
    };
  };
  page.onpointerup = page.onpointercancel = ({ type }) => {
    page.onpointermove = null;
    if (type === "pointerup") finish();
    else draw(null);
  };

  byId("add-box").onclick = () => {
    const [x, y] = [page.naturalWidth / 10, page.naturalHeight / 10];
    draw([x, y, 3 * x, y + 3 * STEP_PX]);
    hint.textContent = KEYS_HINT;
    draft.focus();
  };
  draft.onblur = () => draw(null);
  draft.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (arrow) {
      const moved = box.map((place, index) => (event.shiftKey && index < 2 ? place : place + STEP_PX * arrow[index % 2]));
      if (hasRoom(moved)) draw(moved);
      draft.scrollIntoView({ block: "nearest" });
      return;
    }
    if (event.key === "Enter") finish();
    byId("add-box").focus();
  };
}
