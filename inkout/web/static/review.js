// One result: its pages, what is hidden on them, hiding more, and downloads.

import { byId, call, counted, element, getJson, getObjectUrl, say } from "./api.js";
import { onNewBox, placeOver } from "./boxes.js";

let job = null;
let pages = [];
let shown = null;
let changing = Promise.resolve();

export async function openReview(id) {
  job = id;
  shown = null;
  byId("welcome").hidden = Boolean(id);
  for (const part of document.querySelectorAll("main, aside")) part.hidden = true;
  if (id) await load();
}

async function load(number) {
  const id = job;
  const manifest = await getJson(`jobs/${id}/manifest`);
  if (id !== job) return;
  pages = manifest.pages;
  const byDoubt = pages.toSorted((one, other) => doubt(other).rank - doubt(one).rank);
  byId("pages").replaceChildren(...byDoubt.map(pageEntry));
  byId("findings").replaceChildren(...findingsByKind());
  byId("left-out").textContent = manifest.left_out.length ? `Left out: ${manifest.left_out.join(", ")}.` : "";
  await turnTo(pages.find((page) => page.number === number) ?? byDoubt[0]);
}

function doubt(page) {
  const unread = page.boxes.filter(({ kind }) => kind === "UNREAD").length;
  if (page.mostly_covered) return { rank: 1e6, why: "mostly unreadable" };
  if (unread) return { rank: 1 + unread, why: `${counted(unread, "place")} unreadable` };
  return page.read === "text layer" ? { rank: 0, why: "" } : { rank: 1, why: "read by OCR" };
}

function pageEntry(page) {
  const why = element("em", {}, doubt(page).why);
  const properties = { value: page.number, onclick: () => turnTo(page) };
  return element("li", {}, element("button", properties, `Page ${page.number}`, why));
}

function findingsByKind() {
  const boxes = pages.flatMap((page) => page.boxes.map((box) => ({ ...box, page })));
  if (!boxes.length) return [element("p", {}, "Nothing was found. Read the pages before you send them.")];
  return [...Map.groupBy(boxes, ({ kind }) => kind)].map(([kind, group]) => {
    const entry = ({ page, placeholder, position }) =>
      element("button", { onclick: () => turnTo(page, position) }, placeholder, element("small", {}, `page ${page.number}`));
    const summary = element("summary", {}, kind, element("small", {}, group.length));
    // A long sheet has thousands, so they are listed only when asked for.
    const ontoggle = ({ target }) => target.replaceChildren(summary, ...(target.open ? group.map(entry) : []));
    return element("details", { ontoggle }, summary);
  });
}

async function turnTo(page, position) {
  if (!page) return;
  if (page !== shown) {
    const url = await getObjectUrl(`jobs/${job}/pages/${page.number}`);
    if (!pages.includes(page)) return;
    URL.revokeObjectURL(byId("page").src);
    Object.assign(byId("page"), { src: url, alt: `Page ${page.number}, blacked out` });
    await byId("page").decode();
    shown = page;
  }
  for (const part of document.querySelectorAll("main, aside")) part.hidden = false;
  for (const button of byId("pages").querySelectorAll("button")) button.ariaCurrent = String(+button.value === page.number);
  byId("place").textContent = `Page ${page.number} of ${pages.at(-1).number}`;
  byId("spot").hidden = !position;
  if (position) placeOver(byId("spot"), position).scrollIntoView({ block: "center" });
}

const turnBy = (step) => shown && turnTo(pages[pages.indexOf(shown) + step]);

function hideMore(addition) {
  const id = job;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(addition) };
  say("Hiding…");
  changing = changing.catch(() => {}).then(async () => {
    const { boxes } = await (await call(`jobs/${id}/hide`, request)).json();
    if (id === job) await load(shown?.number);
    if (boxes) say(`Added ${counted(boxes, "box", "boxes")}. The pages, the text and the PDF are replaced.`);
    else say("Those words are not in the text. If you can see them, drag a box over them.", true);
  });
  return changing;
}

async function download({ download: route, suffix }) {
  // What the user has just asked to hide must not be in the download.
  await changing.catch(() => {});
  const href = await getObjectUrl(`jobs/${job}/${route}`);
  element("a", { href, download: `${job}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

onNewBox((box) => hideMore({ page: shown.number, box }));
byId("hide-words").onsubmit = async (event) => {
  event.preventDefault();
  await hideMore({ words: byId("words").value });
  event.target.reset();
};
byId("previous").onclick = () => turnBy(-1);
byId("next").onclick = () => turnBy(1);
addEventListener("keydown", ({ key, target }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step && !target.matches("input, #draft")) turnBy(step);
});
for (const button of document.querySelectorAll("[data-download]")) button.onclick = () => download(button.dataset);
